#include "actors/gateway/thrift/methods.hpp"

#include <cstdint>
#include <initializer_list>

namespace troupe::thrift {

namespace {

template <std::int32_t ServerType>
void server_type(caller& client) {
    client.answer(ServerType);
}

void cluster_id(caller& client) {
    client.answer(client.node().tables().catalog()->cluster_id);
}

template <std::int32_t ServerType>
method_table table_of(std::string_view service, std::initializer_list<method_map> parts) {
    method_table table{service,
                       {{"getThriftServerType", {server_type<ServerType>, declared_errors::none}},
                        {"getClusterId", {cluster_id, declared_errors::none}}}};
    for (const method_map& part : parts) {
        table.by_name.insert(part.begin(), part.end());
    }
    return table;
}

} // namespace

const method_table& one::methods() {
    static const method_table table =
        table_of<1>("Thrift 1 (Hbase)", {row_methods(), scan_methods(), admin_methods()});
    return table;
}

const method_table& two::methods() {
    static const method_table table =
        table_of<2>("Thrift 2 (THBaseService)", {data_methods(), admin_methods()});
    return table;
}

} // namespace troupe::thrift
