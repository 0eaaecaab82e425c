// The store under test: a temporary directory, or a new folder of the location that
// TROUPE_TEST_STORE names.
#pragma once

#include <memory>
#include <random>
#include <string>
#include <vector>

#include "persistence/archive/stores.hpp"
#include "tests/support/temporary_directory.hpp"

namespace troupe {

inline std::string random_bytes(std::size_t size, unsigned seed) {
    std::mt19937_64 random(seed);
    std::vector<std::uint64_t> words((size / 8) + 1);
    for (std::uint64_t& word : words) {
        word = random();
    }
    return {reinterpret_cast<const char*>(words.data()), size};
}

struct test_store {
    temporary_directory directory;
    std::string given = environment_variable("TROUPE_TEST_STORE");
    std::string location = join_path(given.empty() ? directory.path() : given, unique_text());
    std::unique_ptr<object_store> objects = open_object_store(location);

    void put(const std::string& name, std::string_view bytes) const {
        objects->write(name, memory_file(bytes));
    }

    std::string fetch(const std::string& name) const {
        return contents_of(*open_object(*objects, name));
    }

    std::vector<std::string> names(const std::string& folder) const {
        std::vector<std::string> found;
        for (const object_info& object : objects->list(folder)) {
            found.push_back(object.name);
        }
        return found;
    }

    void flip_a_bit(const std::string& name, double share_of_size) const {
        std::string bytes = fetch(name);
        bytes.at(static_cast<std::size_t>(static_cast<double>(bytes.size() - 1) * share_of_size)) ^=
            1;
        put(name, bytes);
    }
};

} // namespace troupe
