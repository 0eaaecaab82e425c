# A record of the manifest: one atomic edit.
@0xdf4375fe47da13b6;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("troupe::stored_manifest");

struct Edit {
  changes @0 :List(Change);
}

struct Change {
  region @0 :UInt64;
  holding @1 :Holding;  # Absent to forget the region.
}

struct Holding {
  references @0 :List(Reference);
  flushed @1 :UInt64;
  epoch @2 :UInt64;
  clock @3 :Int64;
  lastMajorCompaction @4 :Int64;
  nonces @5 :Data;
  incomplete @6 :Bool;
  purges @7 :Data;
  feedMarks @8 :Data;
}

struct Reference {
  segment @0 :UInt64;
  family @1 :UInt64;
  start @2 :Data;
  end @3 :Data;
  loadedAt @4 :UInt64;
  stagedFor @5 :UInt64;
}
