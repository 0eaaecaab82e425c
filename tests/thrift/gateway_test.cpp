#include "actors/gateway/thrift/gateway.hpp"

#include <array>
#include <atomic>
#include <sstream>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "actors/node/node.hpp"
#include "protocol/thrift/call_finder.hpp"
#include "tests/support/forwarding_service.hpp"
#include "tests/support/memory_file_system.hpp"
#include "tests/support/mutator.hpp"
#include "tests/thrift/messages.hpp"

using namespace std::chrono_literals;
using namespace troupe;
using namespace troupe::thrift;
using namespace troupe::thrift::testing;

namespace {

constexpr std::size_t max_size = 256 << 10;

class client {
public:
    explicit client(std::uint16_t port, dialect spoken = {}) : socket(port), spoken_(spoken) {}

    /// The reply, less the method's name.
    std::string call(const std::string& method, const fields& arguments = {}) {
        socket.send(encode_call(spoken_, method, arguments));
        const std::string reply = next_reply();
        return reply.starts_with(method + " ") ? reply.substr(method.size() + 1) : reply;
    }

    std::string next_reply() {
        return read_reply(socket, spoken_);
    }

    raw_socket socket;

private:
    dialect spoken_;
};

bool has(const std::string& reply, std::string_view start, std::string_view words = {}) {
    const bool found = reply.starts_with(start) && reply.find(words) != std::string::npos;
    BOOST_WARN_MESSAGE(found, reply);
    return found;
}

fields put_of(const std::string& row, const std::string& bytes) {
    return {
        {1, "t"}, {2, row}, {3, list({structure({{2, "f:q"}, {3, bytes}})})}, {4, std::int64_t{5}}};
}

/// Counts the batches that reach the node while the budget is spent.
class watching_service final : public forwarding_service {
public:
    using forwarding_service::execute;

    watching_service(node& real, std::size_t loop, const request_budget& budget)
        : forwarding_service(real.service_of(real.loops().loop(loop))), budget_(budget) {}

    void execute(batch_request request, callback<batch_reply> reply) override {
        saw_budget_spent += budget_.spent() ? 1 : 0;
        real_.execute(std::move(request), std::move(reply));
    }

    std::atomic<int> saw_budget_spent = 0;

private:
    const request_budget& budget_;
};

/// Has the table `t`, and a budget of requests that any call overspends.
struct served_node {
    explicit served_node(std::chrono::milliseconds patience = 10min)
        : gateway(served.loops(),
                  {.one_port = 0,
                   .two_port = 0,
                   .connections = {budget, patience},
                   .server = {"here", 16'000, stamp{1}},
                   .scanner_lease = patience},
                  [this](event_loop& loop) -> service& { return watchers[loop.index()]; }) {
        const fields table{{1, "t"}, {2, list({structure({{1, "f:"}})})}};
        BOOST_REQUIRE(one().call("createTable", table) == "{}");
    }

    client one(dialect spoken = {}) const {
        return client(gateway.one_port(), spoken);
    }

    client two(dialect spoken = {}) const {
        return client(gateway.two_port(), spoken);
    }

    memory_file_system files;
    node served{files, {.memory = 256 << 20, .loops = 2, .limits = {.max_request_size = max_size}}};
    std::shared_ptr<request_budget> budget = std::make_shared<request_budget>(1);
    std::array<watching_service, 2> watchers{{{served, 0, *budget}, {served, 1, *budget}}};
    thrift_gateway gateway;
};

struct impatient_node : served_node {
    impatient_node() : served_node(200ms) {}
};

std::int32_t scanner_in(const std::string& reply) {
    return std::stoi(reply.substr(std::string_view("{0:").size()));
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(thrift_ports, served_node)

BOOST_AUTO_TEST_CASE(each_protocol_and_transport_gets_the_same_answers) {
    const std::string row("\0\xff", 2);
    for (const dialect spoken : all_dialects) {
        BOOST_TEST(one(spoken).call("mutateRowTs", put_of(row, "v")) == "{}");
        BOOST_TEST(one(spoken).call("getRow", {{1, "t"}, {2, row}}) ==
                   R"({0:[{1:'\x00\xFF' 2:['f:q'={1:'v' 2:5}]}]})");
        BOOST_TEST(two(spoken).call("get", {{1, "t"}, {2, structure({{1, row}})}}) ==
                   R"({0:{1:'\x00\xFF' 2:[{1:'f' 2:'q' 3:'v' 4:5 6:4}] 3:false 4:false}})");
        BOOST_TEST(one(spoken).call("getTableNamesWithIsTableEnabled") == "{0:['t'=true]}");
        BOOST_TEST(one(spoken).call("getThriftServerType") == "{0:1}");
        BOOST_TEST(one(spoken).call("getClusterId") == two(spoken).call("getClusterId"));
        for (const sample_call& sample : sample_calls()) {
            const std::string reply = (sample.is_thrift_one ? one(spoken) : two(spoken))
                                          .call(sample.method, sample.arguments);
            BOOST_TEST((reply == "{}" || reply.starts_with("{0:")), sample.method << reply);
        }
    }
}

BOOST_AUTO_TEST_CASE(values_of_each_small_size_come_back_whole_in_every_form_of_row) {
    const fields sorted{{1, "t"}, {2, structure({{8, true}})}};
    for (const dialect spoken : all_dialects) {
        client first = one(spoken);
        client second = two(spoken);
        for (std::size_t size = 0; size < 20; ++size) {
            const std::string bytes = std::string("abcdefghijklmnopqrst").substr(0, size);
            first.call("mutateRowTs", put_of("r", bytes));
            const std::int32_t scanner = scanner_in(first.call("scannerOpenWithScan", sorted));
            BOOST_TEST(first.call("scannerGet", {{1, scanner}}) ==
                       "{0:[{1:'r' 3:[{1:'f:q' 2:{1:'" + bytes + "' 2:5}}]}]}");
            BOOST_TEST(
                has(first.call("getRow", {{1, "t"}, {2, "r"}}), "{0:", "'" + bytes + "' 2:5"));
            BOOST_TEST(has(second.call("get", {{1, "t"}, {2, structure({{1, "r"}})}}),
                           "{0:", "3:'" + bytes + "' 4:5"));
        }
    }
}

BOOST_AUTO_TEST_CASE(every_method_of_both_services_answers_a_call_without_arguments_in_kind) {
    const auto check_all = [](client asking, const std::string& methods) {
        std::istringstream names(methods);
        for (std::string method; names >> method;) {
            const std::string reply = asking.call(method);
            BOOST_TEST(reply.starts_with("{"), method << " " << reply);
        }
    };
    check_all(one(), R"(append atomicIncrement checkAndPut compact createTable deleteAll
        deleteAllRow deleteAllRowTs deleteAllTs deleteTable disableTable enableTable get
        getClusterId getColumnDescriptors getRegionInfo getRow getRowTs getRowWithColumns
        getRowWithColumnsTs getRows getRowsTs getRowsWithColumns getRowsWithColumnsTs getTableNames
        getTableNamesWithIsTableEnabled getTableRegions getThriftServerType getVer getVerTs
        increment incrementRows isTableEnabled majorCompact mutateRow mutateRowTs mutateRows
        mutateRowsTs scannerClose scannerGet scannerGetList scannerOpen scannerOpenTs
        scannerOpenWithPrefix scannerOpenWithScan scannerOpenWithStop scannerOpenWithStopTs)");
    check_all(two(), R"(addColumnFamily append checkAndDelete checkAndMutate checkAndPut
        clearSlowLogResponses closeScanner createNamespace createTable deleteColumnFamily
        deleteMultiple deleteNamespace deleteSingle deleteTable disableTable enableTable exists
        existsAll get getAllRegionLocations getClusterId getMultiple getNamespaceDescriptor
        getRegionLocation getScannerResults getScannerRows getSlowLogResponses getTableDescriptor
        getTableDescriptors getTableDescriptorsByNamespace getTableDescriptorsByPattern
        getTableNamesByNamespace getTableNamesByPattern getThriftServerType increment
        isTableAvailable isTableAvailableWithSplit isTableDisabled isTableEnabled
        listNamespaceDescriptors listNamespaces modifyColumnFamily modifyNamespace modifyTable
        mutateRow openScanner put putMultiple tableExists truncateTable)");
}

BOOST_AUTO_TEST_CASE(what_is_not_served_is_refused_by_name_and_the_connection_goes_on) {
    client asking = two();
    BOOST_TEST(has(asking.call("getRow", put_of("r", "v")), "threw", "'getRow'; this port serves"));
    BOOST_TEST(has(asking.call("getSlowLogResponses"), "{1:", "getSlowLogResponses is not served"));
    BOOST_TEST(has(asking.call("get", {{1, "t"}, {2, "r"}}), "{1:", "client is for Thrift 2"));
    BOOST_TEST(asking.call("getThriftServerType") == "{0:2}");
}

BOOST_AUTO_TEST_CASE(calls_sent_ahead_are_served_in_order_even_after_the_client_stops_sending) {
    client asking = one();
    std::string calls;
    for (int round = 0; round < 20; ++round) {
        calls += encode_call({}, "mutateRowTs", put_of("r", std::to_string(round)));
        calls += encode_call({}, "get", {{1, "t"}, {2, "r"}, {3, "f:q"}});
    }
    asking.socket.send(calls);
    asking.socket.finish_sending();
    for (int round = 0; round < 20; ++round) {
        BOOST_TEST(asking.next_reply() == "mutateRowTs {}");
        BOOST_TEST(asking.next_reply() == fmt::format("get {{0:[{{1:'{}' 2:5}}]}}", round));
    }
    BOOST_TEST(asking.next_reply() == "closed");
}

BOOST_AUTO_TEST_CASE(a_web_page_cannot_send_a_call_in_the_body_of_a_request) {
    for (const dialect spoken : all_dialects) {
        const std::string call = encode_call(spoken, "mutateRowTs", put_of("r", "v"));
        for (const char* method : {"POST", "GET", "PUT", "OPTIONS", "A"}) {
            client page = one();
            page.socket.send(
                fmt::format("{} / HTTP/1.1\r\nHost: localhost\r\n\r\n{}", method, call));
            BOOST_TEST(has(page.socket.receive_to_end(), "HTTP/1.1 400", "Thrift 1"));
        }
    }
    BOOST_TEST(one().call("getRow", {{1, "t"}, {2, "r"}}) == "{0:[]}");
}

BOOST_AUTO_TEST_CASE(a_malformed_call_costs_only_its_connection) {
    client bystander = one();
    BOOST_TEST(bystander.call("mutateRowTs", put_of("r", "v")) == "{}");
    client faulty = one();
    std::string call = encode_call({}, "getRow", {});
    call.back() = '\x63';
    faulty.socket.send(call + "..." + encode_call({}, "deleteAllRow", {{1, "t"}, {2, "r"}}));
    BOOST_TEST(has(faulty.next_reply(), "getRow threw", "not well-formed"));
    BOOST_TEST(faulty.next_reply() == "closed");
    BOOST_TEST(bystander.call("get", {{1, "t"}, {2, "r"}, {3, "f"}}) == "{0:[{1:'v' 2:5}]}");
}

BOOST_AUTO_TEST_CASE(a_call_that_is_too_large_gets_a_typed_error_once_it_has_been_sent) {
    for (const dialect spoken : all_dialects) {
        BOOST_TEST(has(one(spoken).call("mutateRowTs", put_of("r", std::string(8 << 20, 'v'))),
                       "{2:", "max_request_size"));
    }
}

BOOST_AUTO_TEST_CASE(numbers_in_place_of_structures_are_refused_as_of_the_wrong_type) {
    const value wanted = structure({{1, "r"}, {2, list({std::int32_t{0x7100'0000}})}});
    BOOST_TEST(has(two(all_dialects[0]).call("get", {{1, "t"}, {2, wanted}}), "{1:", "wrong type"));
}

BOOST_AUTO_TEST_CASE(a_reply_that_is_too_large_is_an_error_and_never_a_short_page) {
    client asking = one();
    const int rows = 30;
    for (int row = 0; row < rows; ++row) {
        asking.call("mutateRowTs", put_of(std::to_string(row), std::string(max_size / 2, 'v')));
    }
    const std::int32_t scanner = scanner_in(asking.call("scannerOpen", {{1, "t"}}));
    BOOST_TEST(has(asking.call("scannerGetList", {{1, scanner}, {2, rows}}), "{2:", "fewer"));
    BOOST_TEST(has(asking.call("scannerGet", {{1, scanner}}), "{2:", "scanner ID is invalid"));
    BOOST_TEST(has(two().call("getScannerResults", {{1, "t"}, {2, structure({})}, {3, rows}}),
                   "{1:", "fewer"));
    BOOST_TEST(has(asking.call("getRows", {{1, "t"}, {2, list({"1", "2", "3"})}}), "{1:", "fewer"));
}

BOOST_AUTO_TEST_CASE(a_call_counts_against_the_budget_until_it_is_answered) {
    BOOST_TEST(one().call("mutateRowTs", put_of("r", "v")) == "{}");
    BOOST_TEST(watchers[0].saw_budget_spent + watchers[1].saw_budget_spent == 1);
    BOOST_TEST(!budget->spent());
}

BOOST_AUTO_TEST_CASE(each_damaged_call_is_answered_and_leaves_the_budget_whole) {
    mutator damage(2);
    int served_calls = 0;
    for (const dialect spoken : {dialect{encoding::binary}, dialect{encoding::compact}}) {
        for (const sample_call& sample : sample_calls()) {
            client asking = sample.is_thrift_one ? one(spoken) : two(spoken);
            const std::string call = encode_call(spoken, sample.method, sample.arguments);
            const std::size_t header = encode_call(spoken, sample.method, {}).size() - 1;
            for (int round = 0; round < 400; ++round) {
                const std::string bytes = call.substr(0, header) + damage(call.substr(header));
                const auto found =
                    attempt([&] { return make_call_finder(spoken, max_size)->find(bytes); });
                if (found.ok() && found.value()) {
                    asking.socket.send(bytes.substr(0, found.value()->size));
                    BOOST_REQUIRE_MESSAGE(asking.next_reply().starts_with(sample.method + " {"),
                                          printable(bytes));
                    ++served_calls;
                }
            }
        }
    }
    BOOST_TEST(served_calls > 2000);
    BOOST_TEST(!budget->spent());
}

BOOST_FIXTURE_TEST_CASE(an_idle_connection_outlasts_one_that_stalls_and_an_unused_scanner,
                        impatient_node) {
    client idle = one();
    const std::int32_t scanner = scanner_in(idle.call("scannerOpen", {{1, "t"}}));
    for (int round = 0; round < 3; ++round) {
        client stalled = one();
        stalled.socket.send(encode_call({}, "getRow", {}).substr(0, 9));
        BOOST_TEST(stalled.next_reply() == "closed");
    }
    BOOST_TEST(has(idle.call("scannerGet", {{1, scanner}}), "{2:", "has expired"));
}

BOOST_AUTO_TEST_SUITE_END()
