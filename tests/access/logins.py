"""The node that `run` has started, and ways to be somebody to it."""

import os
import ssl
import subprocess
from pathlib import Path

WORK = Path(os.environ["WORK"])
OFFSET = int(os.environ["OFFSET"])

# In place of a user's name.
STRANGER, IMPOSTOR = "no certificate", "another authority's certificate"

# In place of a need: every user may.
LOGIN = None


def tls(user):
    context = ssl.create_default_context(cafile=WORK / "keys/users/admin/ca.pem")
    if user != STRANGER:
        folder = WORK / "foreign/users/admin" if user == IMPOSTOR else WORK / "keys/users" / user
        context.load_cert_chain(folder / "user.pem", folder / "user.key")
    return context


def enough(need):
    return "nobody" if need is LOGIN else f"has-{need}"


def troupe(user, *words, given=""):
    settings = {**os.environ, "TROUPE_CLIENT_FILE": str(WORK / "keys/users" / user / "client.toml")}
    command = [os.environ["TROUPE"], *words]
    return subprocess.run(
        command, input=given, env=settings, capture_output=True, text=True, check=False
    )
