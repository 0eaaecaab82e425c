"""The shell's commands on permissions."""

import unittest

from logins import troupe


class Shell(unittest.TestCase):
    def said(self, user, commands):
        done = troupe(user, "shell", given=commands + "\n")
        return " ".join((done.stdout + done.stderr).split())

    def test_a_grant_is_listed_as_hbase_lists_it_until_it_is_revoked(self):
        listing = "user_permission 'acl:sh.*'"
        entry = "@team acl,acl:shell,f,q: [Permission: actions=READ,WRITE]"
        grants = "grant '@team', 'r', 'acl:shell', 'f', 'q'\ngrant '@team', 'W', 'acl:shell', 'f', 'q'"
        self.assertIn(entry, self.said("has-A", f"{grants}\n{listing}"))
        after = self.said("has-A", f"revoke '@team', 'acl:shell', 'f', 'q'\n{listing}")
        self.assertNotIn("@team", after)
        self.assertIn("has-A acl,acl:shell,,: [Permission: actions=ADMIN]", after)

    def test_each_command_says_what_it_finds_or_lacks(self):
        for user, command, words in [
            ("admin", "user_permission", "admin ,,,: [Permission: actions=READ,WRITE,EXEC,CREATE,"),
            ("has-spaceA", "user_permission '@acl'", "has-spaceC acl,,,: [Permission: actions=CR"),
            ("has-R", "whoami", "has-R groups:"),
            ("has-R", "list_security_capabilities", "SECURE_AUTHENTICATION AUTHORIZATION"),
            ("has-R", "grant 'has-R', 'W', 'acl:shell'", "needs ADMIN on table 'acl:shell'"),
            ("admin", "grant 'a', 'RZ'", "use letters of RWXCA"),
            ("admin", "grant 'a', 'R', '@'", "Unknown namespace"),
            ("admin", "grant 'a', 'R', nil, 'f'", "needs a table"),
            ("admin", "grant 'a', 'R', 'acl:shell', 'nope'", "family 'nope'"),
            ("admin", "grant 'acl:shell', {'a' => 'R'}, {}", "no cell ACLs"),
        ]:
            with self.subTest(command=command):
                self.assertIn(words, self.said(user, command))
