# The messages of the native wire. docs/native-protocol.md describes the frames around them.
# A field named "...Size" gives the length of the next piece of the frame's payload. A field whose
# comment names an enumeration of protocol/model holds that enumeration's number.
@0xcd22f1bc20bc1e53;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("troupe::native::wire");

struct Request {
  union {
    batch @0 :Batch;
    scan @1 :ScanRequest;
    aggregate @2 :AggregateRequest;
    admin @3 :AdminRequest;
    inquiry @4 :Bool;  # Asks for a Welcome: if true, with the members.
    task @5 :Task;
  }
}

struct Reply {
  union {
    error @0 :Error;
    welcome @1 :Welcome;
    batch @2 :List(Outcome);
    page @3 :Page;
    totals @4 :Totals;
    admin @5 :AdminReply;
    task @6 :TaskAnswer;
  }
}

struct Error {
  code @0 :UInt16;  # error_code
  message @1 :Data;
}

# Stands in place of a Request, once, if the node has asked for it.
struct Login {
  user @0 :Data;
  secret @1 :Data;  # A password or a token.
  ticket @2 :Data;  # Kerberos's first GSS-API token, in the place of both.
}

struct Welcome {
  struct Member {
    node @0 :UInt64;
    address @1 :Data;
  }

  maxCellSize @0 :UInt64;
  maxRequestSize @1 :UInt64;
  node @2 :UInt64;
  clusterId @3 :Data;
  members @4 :List(Member);
}

# Reads

struct TimeRange {
  from @0 :Int64;
  to @1 :Int64 = 0x7fffffffffffffff;
}

struct Query {
  struct Family {
    name @0 :Data;
    qualifiers @1 :List(Data);
  }

  struct FamilyTime {
    name @0 :Data;
    time @1 :TimeRange;
  }

  families @0 :List(Family);
  time @1 :TimeRange;
  familyTimes @2 :List(FamilyTime);
  versions @3 :UInt32 = 1;
  filter @4 :Data;  # From encode_filter.
  familyOffset @5 :UInt64;
  familyLimit @6 :UInt64 = 0xffffffffffffffff;
  raw @7 :Bool;
  cacheBlocks @8 :Bool = true;
  portable @9 :Bool;
}

struct Scan {
  start @0 :Data;
  stop @1 :Data;
  includeStart @2 :Bool = true;
  includeStop @3 :Bool;
  reversed @4 :Bool;
  query @5 :Query;
  limit @6 :UInt64 = 0xffffffffffffffff;
  batch @7 :UInt64 = 0xffffffffffffffff;
  allowPartial @8 :Bool;
}

struct ScanRequest {
  region @0 :UInt64;
  open @1 :Scan;  # Absent to continue the scanner.
  scanner @2 :UInt64;
  maxRows @3 :UInt64 = 0xffffffffffffffff;
  maxBytes @4 :UInt64 = 0x100000;
  maxMilliseconds @5 :UInt32 = 10000;
  close @6 :Bool;
  reach @7 :UInt8;  # reach
}

struct Page {
  # The whole payload is the packed rows.
  scanner @0 :UInt64;
  progress @1 :UInt8;  # scan_progress
  outOfTime @2 :Bool;
  cursor @3 :Data;
  rowsScanned @4 :UInt64;
  rowsFiltered @5 :UInt64;
}

struct AggregateRequest {
  struct Column {
    family @0 :Data;
    qualifier @1 :Data;
  }

  region @0 :UInt64;
  scan @1 :Scan;
  format @2 :UInt8;  # number_format
  column @3 :Column;
  reach @4 :UInt8;  # reach
}

struct Totals {
  rows @0 :UInt64;
  values @1 :UInt64;
  skipped @2 :UInt64;
  # Decimal text, since a Float64 cannot hold every 64-bit integer.
  sum @3 :Data;
  sumOfSquares @4 :Data;
  minimum @5 :Data;
  maximum @6 :Data;
}

# Batches

struct Batch {
  region @0 :UInt64;
  operations @1 :List(Operation);
  queries @2 :List(Query);
  reach @3 :UInt8;  # reach
}

struct Operation {
  union {
    get :group {
      rowSize @0 :UInt32;
      query @1 :UInt32;  # Counts the batch's queries from one. Zero for the whole row.
      existenceOnly @2 :Bool;
    }
    write @3 :Write;
  }
}

struct Write {
  mutations @0 :List(Mutation);
  conditions @1 :List(Condition);
  durability @2 :UInt8;  # durability
  nonce @3 :Nonce;
  origins @4 :List(Data);
}

struct Mutation {
  kind @0 :UInt8;  # mutation_kind
  rowSize @1 :UInt32;
  cellsSize @2 :UInt64;
  rowStamp @3 :Int64 = 0x7fffffffffffffff;
  time @4 :TimeRange;
}

struct Condition {
  row @0 :Data;
  family @1 :Data;
  qualifier @2 :Data;
  operator @3 :UInt8;  # compare_operator
  comparator @4 :UInt8;  # comparator_kind
  operand @5 :Data;
  offset @6 :UInt32;
  regexFlags @7 :UInt32;
  charset @8 :Data;
  filter @9 :Data;
  time @10 :TimeRange;
}

struct Nonce {
  group @0 :UInt64;
  value @1 :UInt64;
  settledBelow @2 :UInt64;
}

struct Outcome {
  matched @0 :Bool;
  cellsSize @1 :UInt64;
  error @2 :Error;
}

# Tasks, which protocol/model/region_task.hpp explains.

struct FeedPlace {
  start @0 :Data;
  end @1 :Data;
  through @2 :UInt64;
}

struct Task {
  struct ReadChanges {
    from @0 :FeedPlace;
    until @1 :UInt64 = 0xffffffffffffffff;
    since @2 :Int64;
    maxBytes @3 :UInt64 = 0x100000;
    waits @4 :Bool;
  }

  struct Ingest {
    # The whole payload is the packed rows.
    load @0 :UInt64;
    piece @1 :UInt64;
    step @2 :UInt8;  # ingest_step
  }

  struct MarkChanges {
    peer @0 :Int64;
    places @1 :List(FeedPlace);
  }

  struct ReadSegment {
    place @0 :UInt32;
    fingerprint @1 :UInt64;
    offset @2 :UInt64;
    size @3 :UInt32;
  }

  region @0 :UInt64;
  reach @1 :UInt8;  # reach
  union {
    readChanges @2 :ReadChanges;
    markChanges @3 :MarkChanges;
    listSegments @4 :Void;
    readSegment @5 :ReadSegment;
    ingest @6 :Ingest;
  }
}

struct TaskAnswer {
  struct Changes {
    # The whole payload is the packed changes.
    reached @0 :FeedPlace;
    caughtUp @1 :Bool;
  }

  union {
    changes @0 :Changes;
    places @1 :List(FeedPlace);
    bytes @2 :Void;  # The whole payload.
    load @3 :UInt64;
  }
}

# Administration. Families, schemas, tables and the catalog are messages of catalog.capnp.

struct AdminRequest {
  # Each kind uses the fields that its struct in protocol/model/admin.hpp has.
  enum Kind {
    readCatalog @0;
    locateTable @1;
    readStatus @2;
    createNamespace @3;
    alterNamespace @4;
    dropNamespace @5;
    createTable @6;
    alterTable @7;
    addFamily @8;
    alterFamily @9;
    dropFamily @10;
    enableTable @11;
    disableTable @12;
    truncateTable @13;
    dropTable @14;
    flush @15;
    compact @16;
    split @17;
    merge @18;
    assignRegion @19;
    unassignRegion @20;
    moveRegion @21;
    truncateRegion @22;
    takeSnapshot @23;
    cloneSnapshot @24;
    restoreSnapshot @25;
    dropSnapshot @26;
    setSwitch @27;
    balance @28;
    drainNode @29;
    removeNode @30;
    check @31;
    changePeer @32;
    accessControl @33;
  }

  struct Property {
    name @0 :Data;
    value @1 :Data;
  }

  kind @0 :Kind;
  name @1 :Data;  # Of a namespace or a snapshot.
  tableNamespace @2 :Data;
  tableQualifier @3 :Data;
  region @4 :UInt64;
  regions @5 :List(UInt64);
  properties @6 :List(Property);
  schema @7 :Data;
  splitKeys @8 :List(Data);
  familySchema @9 :Data;
  family @10 :Data;
  key @11 :Data;
  keepSplits @12 :Bool;
  major @13 :Bool;
  secondsToLive @14 :Int64;
  skipFlush @15 :Bool;
  owner @16 :Data;
  clusterSwitch @17 :UInt8;  # cluster_switch
  enabled @18 :Bool;
  node @19 :UInt64;  # Also where a region moves to.
  draining @20 :Bool;
  peerAction @21 :UInt8;  # peer_action
  peer @22 :Data;
  withGrants @23 :Bool;
  access @24 :Data;  # A Request of security.capnp.
}

struct AdminReply {
  union {
    done @0 :Void;
    flag @1 :Bool;
    catalog @2 :Data;
    table @3 :Data;
    status @4 :ClusterStatus;
    check @5 :CheckReport;
    access @6 :Data;  # A Reply of security.capnp.
  }
}

struct CheckReport {
  regions @0 :UInt64;
  copies @1 :UInt64;
  faults @2 :List(Data);
}

struct ClusterStatus {
  catalog @0 :Data;
  nodes @1 :List(NodeStatus);
}

struct NodeStatus {
  struct File {
    family @0 :UInt64;
    name @1 :Data;
  }

  struct Region {
    id @0 :UInt64;
    memstoreBytes @1 :UInt64;
    storedBytes @2 :UInt64;
    segments @3 :UInt64;
    reads @4 :UInt64;
    writes @5 :UInt64;
    compacting @6 :Bool;
    lastMajorCompaction @7 :Int64;
    files @8 :List(File);
    primary @9 :Bool;
    serving @10 :Bool;
    whole @11 :Bool;
    committed @12 :UInt64;
  }

  version @0 :Data;
  started @1 :Int64;
  memoryBudget @2 :UInt64;
  memoryUsed @3 :UInt64;
  regions @4 :List(Region);
  id @5 :UInt64;
  reachable @6 :Bool;
  reachesZookeeper @7 :Bool;
}
