// What is left of a copy, in a file, so that the same command goes on where it was stopped.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/model/bytes.hpp"
#include "protocol/model/schema.hpp"

namespace troupe::copy {

/// How a family's cells are read.
enum class reading : std::uint8_t {
    stored,  ///< With markers, and what they mask.
    visible, ///< For NEW_VERSION_BEHAVIOR, where that depends on an order which no scan shows.
};

/// The work of one scan.
struct share {
    copy::reading reading = reading::stored;
    key_range keys;
    bool finished = false;
};

/// Thread-safe. Tables go by their names in the target.
class checkpoint {
public:
    /// Reads the file if there is one. `copy` is a line that tells this copy from any other. Throws
    /// `error` if the file is damaged or is another's.
    checkpoint(std::string path, std::string copy);

    const std::string& path() const {
        return path_;
    }

    /// Whether its copy has begun.
    bool knows(const table_name& table) const;

    void begin(const table_name& table, std::vector<share> shares);
    std::vector<share> shares_of(const table_name& table) const;

    /// The target has durably all that lies before `key` in that share.
    void advance(const table_name& table, std::size_t index, std::string_view key);
    void finish(const table_name& table, std::size_t index);

    /// Replaces the file durably, if anything has changed. For one thread.
    void save();
    void remove() const;

private:
    void read_line(const std::string& line, std::vector<share>*& table);
    std::string text() const;

    std::string path_;
    std::string heading_;
    mutable std::mutex mutex_;
    std::map<table_name, std::vector<share>> tables_;
    bool changed_ = false;
};

} // namespace troupe::copy
