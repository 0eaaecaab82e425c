// The structures of Thrift 2, by HBase's field numbers; only the numbers travel, and an enumeration
// travels as an i32. Puts and results are not here, since they are read and written in place.
namespace cpp troupe.thrift.two

typedef map<binary, binary> pairs

struct time_range_message {
  1: i64 min_stamp = 0
  2: i64 max_stamp = 9223372036854775807
}

struct column_message {
  1: binary family
  2: optional binary qualifier
  3: optional i64 timestamp
}

struct get_message {
  1: binary row
  2: list<column_message> columns
  3: optional i64 timestamp
  4: time_range_message time
  5: i32 max_versions = 1
  6: binary filter_text
  7: pairs attributes
  11: bool cache_blocks = true
  12: i32 family_limit = -1
  13: i32 family_offset
  14: bool existence_only
  15: binary filter_bytes
}

struct scan_message {
  1: binary start_row
  2: binary stop_row
  3: list<column_message> columns
  5: i32 max_versions = 1
  6: time_range_message time
  7: binary filter_text
  8: i32 batch
  9: pairs attributes
  11: bool reversed
  12: bool cache_blocks = true
  13: map<binary, time_range_message> family_times
  15: i32 limit
  18: binary filter_bytes
}

struct delete_message {
  1: binary row
  2: list<column_message> columns
  3: i64 timestamp = 9223372036854775807
  4: i32 type = 1
  6: pairs attributes
  7: i32 durability
}

struct visibility_message {
  1: optional string expression
}

struct amount_message {
  1: binary family
  2: binary qualifier
  3: i64 amount = 1
}

struct increment_message {
  1: binary row
  2: list<amount_message> columns
  4: pairs attributes
  5: i32 durability
  6: visibility_message visibility
  7: optional bool return_results
}

struct suffix_message {
  1: binary family
  2: binary qualifier
  3: binary value
}

struct append_message {
  1: binary row
  2: list<suffix_message> columns
  3: pairs attributes
  4: i32 durability
  5: visibility_message visibility
  6: optional bool return_results
}

struct region_message {
  1: i64 created
  2: binary table
  3: binary start_key
  4: binary end_key
  5: bool offline
  6: bool split
  7: i32 replica
}

struct server_message {
  1: string host
  2: i32 port
  3: i64 started
}

struct location_message {
  1: server_message server
  2: region_message region
}

struct table_name_message {
  1: binary name_space
  2: binary qualifier
}

struct family_message {
  1: binary name
  2: optional pairs attributes
  3: optional pairs configuration
  4: optional i32 block_size
  5: optional i32 bloom_filter
  6: optional i32 compression
  7: optional i16 dfs_replication
  8: optional i32 block_encoding
  9: optional i32 keep_deleted_cells
  10: optional i32 max_versions
  11: optional i32 min_versions
  12: optional i32 scope
  13: optional i32 time_to_live
  14: optional bool block_cache
  15: optional bool cache_blooms_on_write
  16: optional bool cache_data_on_write
  17: optional bool cache_index_on_write
  18: optional bool compress_tags
  19: optional bool evict_blocks_on_close
  20: optional bool in_memory
}

struct table_message {
  1: table_name_message name
  2: list<family_message> families
  3: pairs attributes
  4: optional i32 durability
}

struct namespace_message {
  1: string name
  2: optional pairs properties
}

struct permission_message {
  1: string holder
  2: i32 scope
  4: string letters
  5: string table
  6: string name_space
}
