"""Bytes into UTF-8 text."""

import codecs
import re

import chardet

from knn_core.errors import KnnError
from knn_core.findings import Finding
from knn_core.phrases import quoted
from knn_core.reading.options import ENCODINGS

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
WESTERN = "cp1252"  # left to choose among all code pages, the detector garbles short Western files
_BYTEWISE = [name for name in ENCODINGS if not name.startswith(("utf-16", "utf-32"))]
_LONE_CR = re.compile(rb"\r(?!\n)")
_BEYOND_ASCII = re.compile(rb"[\x80-\xff][^\r\n]{0,200}")
_LETTERS_BEFORE, _LETTERS_SHOWN = 12, 40


def to_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8 in which every line ends in LF or CRLF, and the encoding that it came in."""
    encoding = encoding or _detected(content)
    content = content.removeprefix(codecs.BOM_UTF8)
    try:
        text = content.decode(encoding).encode()
    except UnicodeError as error:
        line = len((content[: getattr(error, "start", 0)] + b" ").splitlines())
        raise KnnError(
            f"Line {line:,} is not {ENCODINGS.get(encoding, encoding)} text. "
            "Choose the file's encoding, mend that line, or save the file again as CSV UTF-8."
        ) from None
    text = _LONE_CR.sub(b"\n", text) if b"\r" in text else text
    return text.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a"), encoding  # DOS ends a file with Ctrl-Z


def _detected(content: bytes) -> str:
    last_resort = "utf-8" if content.startswith(codecs.BOM_UTF8) else WESTERN  # a marked file is what it says
    found = chardet.detect(
        content,
        include_encodings=(*UNICODE, last_resort),
        no_match_encoding=last_resort,
        max_bytes=len(content),
        compat_names=False,
    )
    if found["encoding"] is None:
        raise KnnError(
            f"This is not a text table: its content looks like {found['mime_type']}. "
            "Save the table as CSV, .xlsx or .arff."
        )
    return "utf-8" if found["encoding"] in ("ascii", "utf-8-sig") else found["encoding"]


def excerpts(content: bytes) -> dict[str, str]:
    """For each encoding, how it reads the first line on which they differ: usually the header. Empty for ASCII."""
    found = None if content.isascii() else _BEYOND_ASCII.search(content)
    if found is None:
        return {}
    before = re.split(rb"[\r\n]", content[max(0, found.start() - _LETTERS_BEFORE) : found.start()])[-1]
    return {name: " ".join((before + found[0]).decode(name, "replace").split())[:_LETTERS_SHOWN] for name in _BYTEWISE}


def guessed_alphabet(content: bytes) -> Finding:
    """The finding for a file that is not Unicode."""
    excerpt = quoted(excerpts(content).get(WESTERN, ""))
    message = f"The file is not Unicode, so its alphabet is a guess. Read as Western (Windows-1252), it has {excerpt}."
    reason = "If that looks garbled, choose the encoding: its menu shows these words as each choice reads them."
    return Finding("encoding", "note", message, reason)
