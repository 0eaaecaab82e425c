// The structures of Thrift 1, by HBase's field numbers; only the numbers travel. Those that hold
// cells are not here, since they are read and written in place.
namespace cpp troupe.thrift.one

struct family_message {
  1: binary name
  2: i32 max_versions = 3
  3: string compression = "NONE"
  4: bool in_memory = false
  5: string bloom_filter = "NONE"
  6: i32 bloom_vector_size = 0
  7: i32 bloom_hashes = 0
  8: bool block_cache = false
  9: i32 time_to_live = 2147483647
}

struct region_message {
  1: binary start_key
  2: binary end_key
  3: i64 created
  4: binary name
  5: i8 version = 1
  6: binary host
  7: i32 port
}

struct increment_message {
  1: binary table
  2: binary row
  3: binary column
  4: i64 amount
}

struct append_message {
  1: binary table
  2: binary row
  3: list<binary> columns
  4: list<binary> values
}

struct scan_message {
  1: binary start_row
  2: binary stop_row
  3: i64 before = 9223372036854775807
  4: list<binary> columns
  6: binary filter_text
  7: i32 batch
  8: bool sort_columns
  9: bool reversed
  10: bool cache_blocks = true
}
