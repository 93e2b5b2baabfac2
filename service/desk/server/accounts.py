"""The broker's accounts and its access control list. Every password is derived from one secret."""

from __future__ import annotations

import hashlib
import hmac
import json
import secrets
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path

from service.desk.protocol.messages import DESK_TOPIC, MOST_TABLES, TABLES_TOPIC, user
from service.failures import Failure, cause
from service.storage.file_store import write_whole

FORMAT = 1
DESK, READER = "desk", "reader"
HASH_ROUNDS = 101  # as mosquitto_passwd has it. The passwords are too long to guess at any price
ACL = f"""user {DESK}
topic read {TABLES_TOPIC}/#
topic write {DESK_TOPIC}/#

user {READER}
topic read {TABLES_TOPIC}/+/state
topic read {TABLES_TOPIC}/+/log

""" + "".join(
    f"user {name}\ntopic write {TABLES_TOPIC}/{name}/+\ntopic read {DESK_TOPIC}/{name}/orders\n\n"
    for name in map(user, range(1, MOST_TABLES + 1))
)


class Accounts:
    def __init__(self, folder: Path) -> None:
        self._folder, path = folder, folder / "secret.json"
        try:
            if not path.exists():
                write_whole(path, json.dumps({"format": FORMAT, "secret": secrets.token_hex(32)}).encode())
            saved = json.loads(path.read_bytes())
            self._secret = bytes.fromhex(saved["secret"])
            if saved["format"] != FORMAT or len(self._secret) < 16:
                raise ValueError("it is damaged, or from a later flickref")
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise Failure(f"cannot use {path}: {cause(error)}. Move it aside, and join the tables again") from error
        self.desk = self.password("the desk's id")[:12]

    def password(self, name: str, version: int = 0) -> str:
        return hmac.new(self._secret, f"{name}/{version}".encode(), "sha256").hexdigest()[:32]

    def write(self, versions: Mapping[int, int]) -> None:
        """Write the files that the broker reads. `versions` counts the changes of each table's password.

        Every table's account is made in advance, so that someone else's broker needs these files only once.
        """
        passwords = {name: self.password(name) for name in (DESK, READER)}
        passwords |= {user(n): self.password(user(n), versions.get(n, 0)) for n in range(1, MOST_TABLES + 1)}
        lines = (f"{name}:{self._hashed(name, password)}\n" for name, password in passwords.items())
        write_whole(self._folder / "passwords", "".join(lines).encode())
        write_whole(self._folder / "acl", ACL.encode())
        write_whole(self._folder / "reader-password", f"{passwords[READER]}\n".encode())

    def _hashed(self, name: str, password: str) -> str:
        """Hash a password as mosquitto_passwd does. That tool may be missing when the broker is on another machine."""
        salt = bytes.fromhex(self.password(f"the salt of {name}"))[:12]
        hashed = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, HASH_ROUNDS)
        return f"$7${HASH_ROUNDS}${b64encode(salt).decode()}${b64encode(hashed).decode()}"
