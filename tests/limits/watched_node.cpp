#include "tests/limits/watched_node.hpp"

#include <fstream>

#include <boost/test/unit_test.hpp>
#include <sys/resource.h>

#include "protocol/native/codec.hpp"
#include "tests/support/eventually.hpp"

namespace troupe::testing {

watched_node::watched_node(const std::string& settings)
    : node(settings + "\nloops = 2\nmax_request_size = '16M'\n"), connected({node.address()}) {
    rlimit descriptors{};
    getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = descriptors.rlim_max;
    setrlimit(RLIMIT_NOFILE, &descriptors);

    const table_client table = connected.create_table("t", {"f"});
    table.put("large", "f:q", std::string(large_size, 'v'));
    region = connected.administer(admin::locate_table{table.name()})->regions.front().id;
    user_ = std::jthread([this](const std::stop_token& stop) { behave(stop); });
}

watched_node::~watched_node() = default;

void watched_node::behave(const std::stop_token& stop) {
    try {
        const table_client table = connected.table("t");
        for (; !stop.stop_requested(); ++rounds_) {
            const std::string value = std::to_string(rounds_);
            table.put("mine", "f:q", value);
            scanner rows = table.scan({.start = "mine", .stop = "minf"});
            if (table.get("mine", "f:q") != value ||
                rows.next().value().cells.begin()->value != value) {
                throw error(error_code::data_damaged, "a read missed the write of " + value);
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
    } catch (const std::exception& failure) {
        failure_ = failure.what();
        failed_ = true;
    }
}

void watched_node::check_service() {
    const int wanted = rounds_ + 3;
    BOOST_TEST(eventually([&] { return failed_ || rounds_ >= wanted; }));
    BOOST_TEST_REQUIRE(!failed_, (failed_ ? failure_ : ""));
    BOOST_TEST(client({node.address()}).table("t").get("large", "f:q").value().size() ==
               large_size);
}

std::size_t watched_node::peak() const {
    std::ifstream status("/proc/" + std::to_string(node.id()) + "/status");
    std::string word;
    while (status >> word && word != "VmHWM:") {
    }
    std::size_t kibibytes = 0;
    status >> kibibytes;
    BOOST_TEST_MESSAGE("peak: " << kibibytes / 1024 << " MiB");
    return kibibytes / 1024;
}

raw_socket watched_node::greeted() const {
    raw_socket socket(node.port(native::default_port));
    std::string preface;
    native::append_preface(preface);
    socket.send(preface);
    return socket;
}

} // namespace troupe::testing
