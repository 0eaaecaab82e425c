// Thrift's framing, and the arguments of both services.
#include <thrift/Thrift.h>

#include "protocol/thrift/call_finder.hpp"
#include "protocol/thrift/descriptors.hpp"
#include "protocol/thrift/one_requests.hpp"
#include "protocol/thrift/two_requests.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/thrift/messages.hpp"

namespace troupe::fuzz {
namespace {

using namespace thrift;

template <class Argument>
Argument read_second(reader& in) {
    Argument read{};
    in.read(field{2, read});
    return read;
}

template <class Argument>
void read_one_or_many(reader& in) {
    Argument one{};
    std::vector<Argument> many;
    in.read(field{2, one}, field{2, many}, field{7, one});
}

void read_changes(reader& in) {
    std::vector<one::row_changes> rows(1);
    one::row_changes single;
    one::change_options options;
    in.read(field{2, rows}, field{2, single.row}, field{3, single.changes},
            field{4, options.attributes});
    rows.push_back(single);
    std::vector<operation> writes;
    one::add_puts(rows, options, writes);
    one::add_deletes(rows, options, writes);
}

void read_columns(reader& in) {
    one::read_options options;
    in.read(field{3, options.columns}, field{4, options.attributes});
    options.query();
}

void read_families(reader& in) {
    for (const auto& family : read_second<std::vector<one::family_message>>(in)) {
        one::from_message(family);
    }
}

void read_table(reader& in) {
    two::table_message table;
    in.read(field{1, table});
    two::from_message(table);
}

constexpr std::array<void (*)(reader&), 13> shapes{
    read_one_or_many<two::get_argument>,
    read_one_or_many<two::put_argument>,
    read_one_or_many<two::delete_argument>,
    read_one_or_many<two::scan_argument>,
    read_one_or_many<two::increment_argument>,
    read_one_or_many<two::append_argument>,
    read_one_or_many<two::mutations_argument>,
    read_changes,
    read_columns,
    read_families,
    read_table,
    [](reader& in) { one::to_scan(read_second<one::scan_message>(in), {}); },
    [](reader& in) {
        one::append_message append;
        in.read(field{1, append});
        one::to_append(append);
    },
};

/// Whatever the method, its arguments are read in every shape.
void take_call(std::string_view bytes) {
    const std::optional<dialect> spoken = detect_dialect(bytes);
    if (!spoken) {
        return;
    }
    const auto finder = make_call_finder(*spoken, 1 << 20);
    finder->find(bytes.substr(0, bytes.size() / 2));
    const std::optional<found_call> call = make_call_finder(*spoken, 1 << 20)->find(bytes);
    if (!call) {
        return;
    }
    for (const auto read : shapes) {
        const auto in = make_reader(spoken->encoding);
        try {
            in->start(call->arguments);
            read(*in);
        } catch (const error&) {
            continue;
        } catch (const apache::thrift::TException&) {
            continue;
        }
    }
}

} // namespace

target thrift_target() {
    std::vector<std::string> calls;
    for (const auto& sample : thrift::testing::sample_calls()) {
        const auto& dialects = thrift::testing::all_dialects;
        calls.push_back(thrift::testing::encode_call(dialects.at(calls.size() % dialects.size()),
                                                     sample.method, sample.arguments));
    }
    return {{"call", take_call, calls}};
}

} // namespace troupe::fuzz
