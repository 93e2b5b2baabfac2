"""A program that claims a table as the page does."""

import json

from nacl.public import Box, PrivateKey, PublicKey


class Claimant:
    """`table` is the answer of GET /device/claim."""

    def __init__(self):
        self._key = PrivateKey.generate()

    def encrypt(self, table, form):
        box = self._box(table).encrypt(json.dumps(form).encode())
        return {"sender": bytes(self._key.public_key).hex(), "box": box.hex()}

    def decrypt(self, table):
        return json.loads(self._box(table).decrypt(bytes.fromhex(table["box"])))

    def _box(self, table):
        return Box(self._key, PublicKey(bytes.fromhex(table["sender"])))
