// The calls of the workloads, made through either client.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "tests/support/daemon.hpp"

namespace troupe {

/// It has the families `a` and `b`.
inline constexpr const char* workload_table = "faults";

struct seen_row {
    std::string key;
    std::string in_a; ///< A dash if there is no value.
    std::string in_b;
    std::int64_t count = 0;
};

/// For one thread. A call throws `error` once its client has given up. No text holds a blank.
class caller {
public:
    virtual ~caller() = default;

    /// To both families. A row's versions rise.
    virtual void put(const std::string& row, const std::string& value, std::int64_t version) = 0;
    virtual std::int64_t increment(const std::string& row) = 0;

    /// One row or none.
    virtual std::vector<seen_row> get(const std::string& row) = 0;
    virtual std::vector<seen_row> scan(const std::string& start, const std::string& stop) = 0;
};

/// With a client, and so a cache of locations, of its own.
std::unique_ptr<caller> make_native_caller(const std::string& addresses);

/// A JVM with HBase's client.
class java_relay final : public test_daemon {
public:
    /// Must first be called where Maven's repository can be reached.
    static const std::string& compiled_classes();

    explicit java_relay(std::string quorum);

    std::unique_ptr<caller> make_caller() const;

private:
    std::vector<std::string> command() const override;

    std::string quorum_;
};

} // namespace troupe
