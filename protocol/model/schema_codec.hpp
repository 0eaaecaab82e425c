// Schemas and the catalog as bytes, for the catalog file and the native wire.
// Decoding takes bytes from outside, at any alignment, and throws `error` if they are malformed.
#pragma once

#include <string>
#include <string_view>

#include "protocol/model/catalog.hpp"

namespace troupe {

std::string encode(const family_schema& family);
std::string encode(const table_schema& schema);
std::string encode(const table_entry& table);
std::string encode(const catalog& contents);
std::string encode(const feed_peer& peer);

/// The settings are derived when the family is resolved as part of its table.
family_schema decode_family_schema(std::string_view bytes);

feed_peer_ptr decode_feed_peer(std::string_view bytes);

/// These resolve each table's schema, and so throw what `resolve` does.
table_schema decode_table_schema(std::string_view bytes);
table_entry decode_table_entry(std::string_view bytes);
catalog decode_catalog(std::string_view bytes);

/// What turns one catalog into the other. Its size, and the time taken for tables that the two
/// share by pointer, follow what changed. From an empty catalog it holds everything.
std::string encode_difference(const catalog& before, const catalog& after);

/// The result shares every unchanged table and schema with `before`, by pointer.
catalog apply_difference(const catalog& before, std::string_view difference);

} // namespace troupe
