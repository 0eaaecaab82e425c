"""YCSB with Kerberos logins and encrypted calls."""

import os
from unittest import mock

from processes import ROOT, Process, Run
from servers import HBase, Troupe

from suites import ycsb


def measure(run: Run) -> None:
    realm = run.new_folder()
    Process(run, [ROOT / "tests/kerberos/kdc", realm, run.new_ports()])
    run.enter_context(mock.patch.dict(os.environ, KRB5_CONFIG=f"{realm}/krb5.conf", KRB5CCNAME=f"{realm}/admin.cache",
                                      KRB5RCACHEDIR=str(realm)))
    logins = {"hadoop.security.authentication": "kerberos", "hbase.security.authentication": "kerberos",
              "hbase.rpc.protection": "privacy"}
    for role in ["master", "regionserver"]:
        logins[f"hbase.{role}.keytab.file"] = f"{realm}/node.keytab"
        logins[f"hbase.{role}.kerberos.principal"] = "hbase/_HOST@TROUPE.TEST"
    settings = (f'advertise = "localhost"\nsuperusers = "admin"\nkerberos_keytab = "{realm}/node.keytab"\n'
                'kerberos_protection = "privacy"\n')
    option = f"-Djava.security.krb5.conf={realm}/krb5.conf"
    troupe = Troupe(run, settings=settings, client_settings=logins)
    hbase = HBase(run, logins, client_settings=logins, java_options=[option])
    for store in [troupe, hbase]:
        store.java_options.append(option)
    ycsb.compare(run, troupe, hbase, ", Kerberos")
