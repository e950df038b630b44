"""Bytes into UTF-8 text."""

import codecs

import chardet

from knn_core.errors import KnnError

# Left to choose among all code pages, the detector garbles short Western files.
DETECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
READ_AS_UTF8 = ("ascii", "utf-8-sig")
_ENOUGH_ASCII = 200_000


def to_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8 with plain line ends, and the encoding that it came in."""
    is_ascii = content.isascii()
    # The rest of an all-ASCII file could tell the detector nothing more.
    encoding = encoding or _detect(content[:_ENOUGH_ASCII] if is_ascii else content)
    try:
        # ASCII is UTF-8 already, which spares a large file two copies.
        unchanged = encoding in ("ascii", "utf-8") and is_ascii
        text = content if unchanged else content.decode(encoding).encode()
    except UnicodeError:
        raise KnnError(
            f"The file is not {encoding} text. Choose its encoding, or save it again as CSV UTF-8."
        ) from None
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    text = text.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")  # DOS ends a file with Ctrl-Z
    return text, "utf-8" if encoding in READ_AS_UTF8 else encoding


def _detect(content: bytes) -> str:
    found = chardet.detect(content, include_encodings=DETECTED, max_bytes=len(content), compat_names=False)
    if found["encoding"] is None:
        raise KnnError(
            f"This is not a text table: its content looks like {found['mime_type']}. "
            "Save the table as CSV, .xlsx or .arff."
        )
    return found["encoding"]
