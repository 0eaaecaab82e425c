# The messages between nodes, which protocol/model/peer.hpp and node_call.hpp explain. They travel in
# the frames of the native wire.
@0xb7c1f0d45a93e621;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("troupe::peer::wire");

using Native = import "/protocol/native/native.capnp";

struct Greeting {
  protocolVersion @0 :UInt16;
  clusterId @1 :Data;
  from @2 :UInt64;
  started @3 :Int64;
  to @4 :UInt64;
  lane @5 :UInt8;  # lane
  serial @6 :UInt64;
}

struct Packet {
  catalogVersion @0 :UInt64;
  union {
    heartbeat @1 :Heartbeat;
    catalogNews @2 :UInt64;  # Its base. The payload is the difference.
    report @3 :Report;
    call @4 :Call;
    answer @5 :Answer;
    region @6 :RegionMessage;
    pulse @7 :Void;
  }
}

struct Heartbeat {
  isAnswer @0 :Bool;
  askedAtNanoseconds @1 :Int64;
  askerStarted @2 :Int64;
  adopted @3 :UInt64;
  breaks @4 :UInt64;
  leaving @5 :Bool;
}

struct Report {
  struct Proposal {
    region @0 :UInt64;
    epoch @1 :UInt64;
    revision @2 :UInt64;
    inSync @3 :List(UInt64);
  }

  struct Load {
    region @0 :UInt64;
    storedBytes @1 :UInt64;
    memstoreBytes @2 :UInt64;
    operationsPerSecond @3 :UInt64;
  }

  proposals @0 :List(Proposal);
  unfit @1 :List(UInt64);
  loads @2 :List(Load);
}

struct Range {
  start @0 :Data;
  end @1 :Data;
}

# Calls

struct Call {
  struct Principal {
    user @0 :Data;
    address @1 :Data;
    method @2 :UInt8;  # login_method
  }

  id @0 :UInt64;
  node @1 :NodeRequest;  # If it is absent, the payload is the frame of a client's request.
  principal @2 :Principal;
}

struct Answer {
  id @0 :UInt64;
  node @1 :NodeReply;  # If it is absent, the payload is the frame of a reply to a client.
}

struct NodeRequest {
  struct Derivation {
    target @0 :UInt64;
    range @1 :Range;
    sources @2 :List(UInt64);
    keepsChanges @3 :Bool;
  }

  struct Held {
    region @0 :UInt64;
    last @1 :UInt64;
  }

  union {
    flush @0 :UInt64;  # The region.
    compact :group {
      region @1 :UInt64;
      major @2 :Bool;
      family @3 :UInt64;  # Zero for all.
    }
    middleKey :group {
      region @4 :UInt64;
      byLoad @5 :Bool;
    }
    hold :group {
      region @6 :UInt64;
      epoch @7 :UInt64;
      change @8 :UInt64;
    }
    derive :group {
      change @9 :UInt64;
      derivations @10 :List(Derivation);
      held @11 :List(Held);
    }
    readCommitted @12 :UInt64;  # The region.
    inspect :group {
      region @13 :UInt64;
      through @14 :UInt64;
      now @15 :Int64;
    }
    readStatus @16 :Void;
    readTelemetry @17 :Data;
  }
}

struct NodeReply {
  union {
    done @0 :Void;
    sequence @1 :UInt64;
    bytes @2 :Data;  # Absent for nothing.
    digest :group {
      rows @3 :UInt64;
      hash @4 :UInt64;
    }
    status @5 :Native.NodeStatus;
  }
}

# Between the copies of a region

struct RegionMessage {
  struct Segment {
    family @0 :UInt64;
    range @1 :Range;
    loadedAt @2 :UInt64;
  }

  region @0 :UInt64;
  epoch @1 :UInt64;
  round @2 :UInt64;
  union {
    append :group {
      # The payload is the entries, as the log encodes them.
      previousEpoch @3 :UInt64;
      previous @4 :UInt64;
      committed @5 :UInt64;
      retained @6 :UInt64;
      entriesEpoch @7 :UInt64;
      last @8 :UInt64;
      count @9 :UInt64;
    }
    acknowledgement :group {
      durable @10 :UInt64;
      whole @11 :Bool;
    }
    refusal :group {
      previous @12 :UInt64;
      wantsCopy @13 :Bool;
    }
    offer :group {
      # The payload is the nonces.
      flushedEpoch @14 :UInt64;
      flushed @15 :UInt64;
      clock @16 :Int64;
      segments @17 :List(Segment);
      purges @23 :Data;
      feedMarks @28 :Data;
    }
    fetch :group {
      segment @18 :UInt32;
      offset @19 :UInt64;
      load @24 :UInt64;
    }
    piece :group {
      # The payload is its bytes.
      segment @20 :UInt32;
      offset @21 :UInt64;
      fileSize @22 :UInt64;
      load @25 :UInt64;
    }
    loadOffer @26 :Data;
    loadTaken @27 :UInt64;
  }
}
