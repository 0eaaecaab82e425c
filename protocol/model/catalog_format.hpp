// What the codecs of schemas, tables and catalogs share.
#pragma once

#include <string>
#include <string_view>

#include <capnp/message.h>
#include <capnp/serialize.h>

#include "protocol/model/capnp_data.hpp"
#include "protocol/model/catalog.capnp.h"
#include "protocol/model/catalog.hpp"

namespace troupe::catalog_format {

[[noreturn]] void malformed(std::string_view fault);

void fill(capnp::List<Attribute>::Builder to, const attribute_map& attributes);
attribute_map read(capnp::List<Attribute>::Reader from);

void fill(Family::Builder to, const family_schema& family);
family_schema read(Family::Reader from);

void fill(TableSchema::Builder to, const table_schema& schema);
table_schema read(TableSchema::Reader from);

void fill(Peer::Builder to, const feed_peer& peer);
feed_peer_ptr read(Peer::Reader from);

bool same(const table_entry_ptr& left, const table_entry_ptr& right);

/// `before` is null for a new table.
void fill(Table::Builder to, const table_entry* before, const table_entry& table);
table_entry read(Table::Reader from, const table_entry* before);

template <class Root, class Fill>
std::string encode_as(const Fill& fill_root) {
    capnp::MallocMessageBuilder message;
    fill_root(message.initRoot<Root>());
    const auto words = capnp::messageToFlatArray(message);
    return {words.asChars().begin(), words.asChars().end()};
}

template <class Root, class Read>
auto decode_as(std::string_view bytes, const Read& read_root) {
    if (bytes.empty() || bytes.size() % sizeof(capnp::word) != 0) {
        malformed("it is cut short");
    }
    auto words = kj::heapArray<capnp::word>(bytes.size() / sizeof(capnp::word));
    bytes.copy(words.asChars().begin(), bytes.size());
    try {
        // The limit keeps pointers that share their targets from multiplying the work.
        capnp::FlatArrayMessageReader message(words, {.traversalLimitInWords = 4 * words.size()});
        return read_root(message.getRoot<Root>());
    } catch (const kj::Exception&) {
        malformed("it is not a valid Cap'n Proto message");
    }
}

} // namespace troupe::catalog_format
