# Accounts and grants, in the catalog and in the requests that read and change them.
@0xb7c41d5e9a2f6c83;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("troupe::security_format");

struct Permission {
  holder @0 :Data;     # A user, or "@" and a group.
  namespace @1 :Data;  # Empty for the cluster.
  table @2 :Data;
  family @3 :Data;
  qualifier @4 :Data;  # Absent for the whole family.
  rights @5 :UInt8;    # From the lowest bit: read, write, execute, create, admin.
}

struct Account {
  name @0 :Data;
  passwordHash @1 :Data;
  groups @2 :List(Data);
}

struct Token {
  id @0 :Data;
  user @1 :Data;
  digest @2 :Data;
  expires @3 :Int64;
}

struct TokenKey {
  id @0 :Int32;
  secret @1 :Data;
  made @2 :Int64;
  expires @3 :Int64;
}

struct State {
  struct Snapshot {
    name @0 :Data;
    grants @1 :List(Permission);
  }

  accounts @0 :List(Account);
  tokens @1 :List(Token);
  grants @2 :List(Permission);
  snapshots @3 :List(Snapshot);
  tokenKeys @4 :List(TokenKey);
}

# As the structs of access_requests.hpp.
struct Request {
  union {
    grant :group {
      given @0 :Permission;
      merges @1 :Bool;
    }
    revoke @2 :Permission;
    listGrants @3 :Permission;
    hasPermissions :group {
      user @4 :Data;
      permissions @5 :List(Permission);
    }
    putAccount :group {
      account @6 :Account;  # What is absent stays as it is.
      isNew @7 :Bool;
    }
    removeAccount @8 :Data;
    listAccounts @9 :Void;
    addToken @10 :Token;
    removeToken @11 :Data;
    addTokenKey @12 :TokenKey;
    identify @13 :Void;
  }
}

struct Reply {
  struct Summary {
    name @0 :Data;
    groups @1 :List(Data);
    hasPassword @2 :Bool;
    tokens @3 :List(Token);  # Only their ids and expiry.
  }

  grants @0 :List(Permission);
  held @1 :List(Bool);
  accounts @2 :List(Summary);
}
