# Schemas and the catalog, on disk and on the native wire. Settings are derived, never stored.
@0xead2e918a4d0e0f0;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("troupe::catalog_format");

struct Attribute {
  name @0 :Data;
  value @1 :Data;
}

struct Family {
  name @0 :Data;
  id @1 :UInt64;
  attributes @2 :List(Attribute);
  configuration @3 :List(Attribute);
}

struct TableSchema {
  namespace @0 :Data;
  qualifier @1 :Data;
  id @2 :UInt64;
  families @3 :List(Family);
  attributes @4 :List(Attribute);
}

struct Region {
  id @0 :UInt64;
  start @1 :Data;  # It ends where the next one starts.
  created @2 :Int64;
  epoch @3 :UInt64;
  assigned @4 :Bool;
  mergedFrom @5 :List(Region);  # Only their starts and creation times.
}

struct Table {
  schema @0 :TableSchema;
  enabled @1 :Bool;
  regions @2 :List(Region);
}

struct Namespace {
  name @0 :Data;
  properties @1 :List(Attribute);
}

struct Snapshot {
  name @0 :Data;
  created @1 :Int64;
  secondsToLive @2 :Int64;
  skipFlush @3 :Bool;
  owner @4 :Data;
  table @5 :Table;
}

struct Catalog {
  clusterId @0 :Data;
  version @1 :UInt64;
  namespaces @2 :List(Namespace);
  tables @3 :List(Table);
  snapshots @4 :List(Snapshot);
  switches @5 :List(Bool);  # In the order of cluster_switch.
}
