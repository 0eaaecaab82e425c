// A node, a store, and the backup commands as a user runs them.
#pragma once

#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "persistence/archive/backup_archive.hpp"
#include "tests/backup/tables.hpp"
#include "tests/backup/test_store.hpp"
#include "tests/support/server.hpp"

#define CHECK_SAME(left, right) BOOST_TEST((left) == (right), boost::test_tools::per_element())

namespace troupe {

using words = std::vector<std::string>;

inline bool mentions(const command_result& ended, std::string_view text) {
    return ended.output.find(text) != std::string::npos;
}

struct backup_fixture : test_store {
    server single;
    client node{{.address = single.address()}};
    backup_archive archive{*objects};

    /// `verb` is `backup` or `restore`.
    words command(const char* verb, const server& at, const words& more = {}) const {
        words all{troupe_program(), verb, location, "--connect", at.address()};
        all.insert(all.end(), more.begin(), more.end());
        return all;
    }

    command_result run(const char* verb, const server& at, const words& more = {}) const {
        return process(command(verb, at, more)).wait();
    }

    void succeed(const char* verb, const server& at, const words& more = {}) const {
        const command_result ended = run(verb, at, more);
        BOOST_TEST_REQUIRE(ended.status == 0, ended.output);
    }

    /// `verb` follows `troupe backups`.
    command_result upkeep(const char* verb, words more = {}) const {
        more.insert(more.begin(), {"backups", verb, location});
        return run_troupe(more);
    }

    catalog_ptr contents() {
        return node.administer(admin::read_catalog{});
    }
};

/// The plain table then takes twenty seconds.
inline const words slowly{"--jobs", "1", "--max-rate", "0.1"};

} // namespace troupe
