// The client in a program without actors. Usage: example_plain [HOST:PORT]
#include <iostream>

#include "actors/client/client.hpp"
#include "protocol/model/filter.hpp"

int main(int argc, char** argv) try {
    troupe::client grid({.address = argc > 1 ? argv[1] : "127.0.0.1:7710"});
    const troupe::table_client users = grid.create_table("example_users", {"info"});

    users.put("ada", {{"info:name", "Ada Lovelace"}, {"info:city", "London"}});
    std::cout << users.get("ada", "info:name").value_or("nobody") << '\n';
    std::cout << "visit " << users.increment("ada", "info:visits") << '\n';

    // Requests that are not waited for travel together.
    std::vector<std::future<troupe::outcome>> puts;
    puts.reserve(1000);
    for (int number = 0; number < 1000; ++number) {
        puts.push_back(grid.submit(users.name(), troupe::make_put("guest" + std::to_string(number),
                                                                  {{"info:name", "Guest"}})));
    }
    for (auto& put : puts) {
        put.get();
    }

    troupe::scan wanted{.limit = 2};
    wanted.query.filter = troupe::make_filter(troupe::filters::prefix{"guest99"});
    troupe::scanner rows = users.scan(wanted);
    while (const auto row = rows.next()) {
        std::cout << row->key << " is " << row->cells.find("info", "name")->value << '\n';
    }

    users.remove("ada");
    std::cout << users.count() << " rows\n";

    grid.administer(troupe::admin::disable_table{users.name()});
    grid.administer(troupe::admin::drop_table{users.name()});
} catch (const troupe::error& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
