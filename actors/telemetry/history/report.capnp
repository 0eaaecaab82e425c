# The bytes of `node_call::read_telemetry`. Lists that stand for fixed arrays may be longer or
# shorter than the reader's, so nodes of different versions understand each other.
@0xc3b1f7d25a9e4416;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("troupe::telemetry::format");

struct Question {
  from @0 :List(Int64);
}

struct Tally {
  buckets @0 :List(UInt64);
  sum @1 :UInt64;
  failures @2 :List(UInt64);
}

struct Measures {
  node @0 :UInt64;
  values @1 :List(UInt64);
}

struct Step {
  start @0 :Int64;
  operations @1 :List(Tally);
  keys @2 :Data;
  nodes @3 :List(Measures);
}

struct Event {
  at @0 :Int64;
  kind @1 :Data;
  text @2 :Data;
}

struct SlowRequest {
  ended @0 :Int64;
  microseconds @1 :UInt64;
  kind @2 :UInt8;
  operations @3 :UInt64;
  region @4 :UInt64;
  table @5 :Data;
  row @6 :Data;
  client @7 :Data;
  failure @8 :Data;
}

struct Peer {
  name @0 :Data;
  lagMilliseconds @1 :Int64;
  sent @2 :UInt64;
  trouble @3 :Data;
}

struct Report {
  started @0 :Int64;
  next @1 :Question;
  series @2 :List(List(Step));
  changes @3 :List(Event);
  warnings @4 :List(Event);
  slow @5 :List(SlowRequest);
  peers @6 :List(Peer);
}
