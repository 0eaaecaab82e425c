#include "tests/faults/caller.hpp"

#include <array>
#include <sstream>
#include <stdexcept>

#include <fmt/core.h>

#include "actors/client/client.hpp"
#include "actors/runtime/endpoint.hpp"

namespace troupe {

namespace {

constexpr const char* relay_script = TROUPE_FAULTS_FOLDER "/relay";
constexpr std::uint16_t relay_port = 2183;

seen_row as_seen(std::string_view key, cell_span cells) {
    const auto value_in = [&](std::string_view family) {
        const auto found = cells.find(family, "value");
        return found ? std::string(found->value) : "-";
    };
    const auto count = cells.find("a", "count");
    return {std::string(key), value_in("a"), value_in("b"),
            count ? decode_counter(count->value).value() : 0};
}

class native_caller final : public caller {
public:
    explicit native_caller(const std::string& addresses) : client_({.address = addresses}) {}

    void put(const std::string& row, const std::string& value, std::int64_t /*version*/) override {
        table_.put(row, {{"a:value", value}, {"b:value", value}});
    }

    std::int64_t increment(const std::string& row) override {
        return table_.increment(row, "a:count");
    }

    std::vector<seen_row> get(const std::string& row) override {
        const cell_list cells = table_.get(row);
        return cells.empty() ? std::vector<seen_row>() : std::vector{as_seen(row, cells.span())};
    }

    std::vector<seen_row> scan(const std::string& start, const std::string& stop) override {
        std::vector<seen_row> rows;
        scanner reading = table_.scan({.start = start, .stop = stop});
        while (const auto row = reading.next()) {
            rows.push_back(as_seen(row->key, row->cells));
        }
        return rows;
    }

private:
    client client_;
    table_client table_ = client_.table(workload_table);
};

class java_caller final : public caller {
public:
    explicit java_caller(const endpoint& relay)
        : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
        if (::connect(socket_.get(), relay.address(), relay.size) != 0) {
            throw std::runtime_error("cannot reach the relay: " + last_system_error());
        }
    }

    /// HBase's client gives a put no nonce, so an attempt that it has given up may land after the
    /// next put. The version, as the stamp, keeps them in order.
    void put(const std::string& row, const std::string& value, std::int64_t version) override {
        ask(fmt::format("put {} {} {}", row, value, version));
    }

    std::int64_t increment(const std::string& row) override {
        return std::stoll(ask("increment " + row));
    }

    std::vector<seen_row> get(const std::string& row) override {
        return rows_in(ask("get " + row));
    }

    std::vector<seen_row> scan(const std::string& start, const std::string& stop) override {
        return rows_in(ask(fmt::format("scan {} {}", start, stop)));
    }

private:
    static std::vector<seen_row> rows_in(const std::string& answer) {
        std::vector<seen_row> rows;
        std::istringstream words(answer);
        for (seen_row row; words >> row.key >> row.in_a >> row.in_b >> row.count;) {
            rows.push_back(row);
        }
        return rows;
    }

    std::string ask(std::string line) const {
        line += '\n';
        ::send(socket_.get(), line.data(), line.size(), MSG_NOSIGNAL);
        std::string answer;
        while (!answer.ends_with('\n')) {
            std::array<char, 4096> bytes{};
            const ssize_t size = ::recv(socket_.get(), bytes.data(), bytes.size(), 0);
            if (size <= 0) {
                throw std::runtime_error("the relay has ended");
            }
            answer.append(bytes.data(), size);
        }
        if (!answer.starts_with("ok")) {
            throw error(error_code::connection_lost, answer);
        }
        return answer.substr(2);
    }

    kernel_handle socket_;
};

} // namespace

std::unique_ptr<caller> make_native_caller(const std::string& addresses) {
    return std::make_unique<native_caller>(addresses);
}

const std::string& java_relay::compiled_classes() {
    static const temporary_directory classes;
    static const command_result compiled =
        process({relay_script, "compile", classes.path()}).wait();
    if (compiled.status != 0) {
        throw std::runtime_error(compiled.output);
    }
    return classes.path();
}

java_relay::java_relay(std::string quorum) : test_daemon({}), quorum_(std::move(quorum)) {
    start_on_free_ports();
}

std::unique_ptr<caller> java_relay::make_caller() const {
    return std::make_unique<java_caller>(resolve_host(host(), port(relay_port)).front());
}

std::vector<std::string> java_relay::command() const {
    return {relay_script,   "run",  compiled_classes(), std::to_string(port(relay_port)),
            workload_table, quorum_};
}

} // namespace troupe
