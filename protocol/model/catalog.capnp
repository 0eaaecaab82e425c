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

struct Replica {
  node @0 :UInt64;
  inSync @1 :Bool;
}

struct Region {
  id @0 :UInt64;
  start @1 :Data;  # It ends where the next one starts.
  created @2 :Int64;
  epoch @3 :UInt64;
  assigned @4 :Bool;
  mergedFrom @5 :List(Region);  # Only their starts and creation times.
  chosenStart @6 :Bool;
  replicas @7 :List(Replica);
  revision @8 :UInt64;
  began @9 :Int64;
}

# A table or a catalog is given as its difference from an earlier one, which may be empty.

struct Splice {
  # Keeps the next regions of the earlier table, drops some, and then adds these.
  kept @0 :UInt32;
  dropped @1 :UInt32;
  added @2 :List(Region);
}

struct Table {
  schema @0 :TableSchema;  # Absent if it has not changed.
  enabled @1 :Bool;
  splices @2 :List(Splice);  # The regions after the last are kept.
}

struct NamedTable {
  namespace @0 :Data;
  qualifier @1 :Data;
  table @2 :Table;
  removed @3 :Bool;
}

struct Namespace {
  name @0 :Data;
  properties @1 :List(Attribute);
  removed @2 :Bool;
}

struct Snapshot {
  name @0 :Data;
  created @1 :Int64;
  secondsToLive @2 :Int64;
  skipFlush @3 :Bool;
  owner @4 :Data;
  table @5 :Table;
  removed @6 :Bool;
}

struct Change {
  id @0 :UInt64;
  regions @1 :List(UInt64);
  removed @2 :Bool;
}

struct Node {
  id @0 :UInt64;
  host @1 :Data;
  portOffset @2 :UInt16;
  zone @3 :Data;
  started @4 :Int64;
  state @5 :UInt8;  # node_state
  removed @6 :Bool;
}

struct Peer {
  struct Choice {
    namespace @0 :Data;
    qualifier @1 :Data;
    families @2 :List(Data);
  }

  address @0 :Data;
  enabled @1 :Bool;
  allTables @2 :Bool;
  namespaces @3 :List(Data);
  tables @4 :List(Choice);
  added @5 :Int64;
  missed @6 :List(Choice);
}

struct NamedPeer {
  name @0 :Data;
  peer @1 :Peer;
  removed @2 :Bool;
}

struct Catalog {
  clusterId @0 :Data;
  version @1 :UInt64;
  earlierVersion @2 :UInt64;
  switches @3 :List(Bool);  # In the order of cluster_switch.
  idLimit @4 :UInt64;
  coordinator @5 :UInt64;
  coordinatorEpoch @6 :UInt64;
  coordinatorWrites @7 :UInt64;

  # Only the entries that differ.
  namespaces @8 :List(Namespace);
  tables @9 :List(NamedTable);
  snapshots @10 :List(Snapshot);
  changes @11 :List(Change);
  nodes @12 :List(Node);
  peers @13 :List(NamedPeer);

  security @14 :Data;  # A State of security.capnp. Absent if it has not changed.
}
