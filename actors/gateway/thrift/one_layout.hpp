// Thrift 1 has several methods for each job, which differ in the arguments that they take.
#pragma once

#include "actors/gateway/thrift/caller.hpp"

namespace troupe::thrift::one {

/// The field numbers of one method's arguments.
struct layout {
    int stop = no_field;
    int columns = no_field;
    int timestamp = no_field;
    int versions = no_field;
    int attributes = no_field;

    /// Zero, as in HBase, if the client leaves out a timestamp that the method takes.
    stamp default_stamp() const {
        return timestamp == no_field ? latest_stamp : stamp{0};
    }
};

template <void (*Serve)(caller&, const layout&), layout Numbers>
void with(caller& client) {
    Serve(client, Numbers);
}

} // namespace troupe::thrift::one
