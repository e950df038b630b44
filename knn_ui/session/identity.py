"""The secret that tells one browser from another. It lies in a cookie, and so outlives connection and server."""

import base64
import re
import secrets
import zlib

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV

COOKIE = "knn_lab_owner"
successors: dict[str, str] = {}  # of retired secrets: a browser gets its new one with its next request


def new_secret() -> str:
    return secrets.token_hex(32)


def secret_for(cookie: str | None) -> str:
    """The secret of the browser that sent `cookie`; a new one if it sent none."""
    if cookie is None or not re.fullmatch("[0-9a-f]{64}", cookie):
        return new_secret()
    while cookie in successors:
        cookie = successors[cookie]
    return cookie


def retire(secret: str) -> str:
    """Give a browser a new secret, so that it can no longer read what is sealed in its history."""
    return successors.setdefault(secret, new_secret())


def seal(text: str, secret: str) -> str:
    """`text` in a form for an address, which only `secret` opens. The same text always gives the same form."""
    sealed = AESSIV(bytes.fromhex(secret)).encrypt(zlib.compress(text.encode()), None)
    return base64.urlsafe_b64encode(sealed).decode().rstrip("=")


def unseal(sealed: str, secret: str) -> str | None:
    """None if another browser sealed it."""
    try:
        packed = AESSIV(bytes.fromhex(secret)).decrypt(base64.urlsafe_b64decode(sealed + "=="), None)
        return zlib.decompressobj().decompress(packed, 1 << 20).decode()
    except (InvalidTag, ValueError, zlib.error):
        return None
