"""Bytes into UTF-8 text."""

import codecs

import chardet

from knn_core.errors import KnnError
from knn_core.reading.raw_bytes import RawText

# Left to choose among all code pages, the detector garbles short Western files.
DETECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
READ_AS_UTF8 = ("ascii", "utf-8-sig")
_ENOUGH_ASCII = 200_000


def to_utf8(content: memoryview, encoding: str | None) -> tuple[RawText, str]:
    """The text as UTF-8 in which every line ends in LF or CRLF, and the encoding that it came in."""
    text = RawText(_without_marks(content))
    # The rest of an all-ASCII file could tell the detector nothing more.
    encoding = encoding or _detect(bytes(content[:_ENOUGH_ASCII] if text.is_ascii else content))
    encoding = "utf-8" if encoding in READ_AS_UTF8 else encoding
    if not (text.is_ascii and encoding == "utf-8"):
        try:
            decoded = str(content, encoding)
        except UnicodeError:
            raise KnnError(
                f"The file is not {encoding} text. Choose its encoding, or save it again as CSV UTF-8."
            ) from None
        text = text if encoding == "utf-8" else RawText(_without_marks(memoryview(decoded.encode())))
    if text.count(b"\r") and text.count(b"\r") > text.count(b"\r\n"):
        text = RawText(memoryview(bytes(text.view).replace(b"\r\n", b"\n").replace(b"\r", b"\n")))
    return text, encoding


def _without_marks(text: memoryview) -> memoryview:
    start = len(codecs.BOM_UTF8) * (text[:3] == codecs.BOM_UTF8)
    return text[start : len(text) - (text[-1:] == b"\x1a")]  # DOS ends a file with Ctrl-Z


def _detect(content: bytes) -> str:
    found = chardet.detect(content, include_encodings=DETECTED, max_bytes=len(content), compat_names=False)
    if found["encoding"] is None:
        raise KnnError(
            f"This is not a text table: its content looks like {found['mime_type']}. "
            "Save the table as CSV, .xlsx or .arff."
        )
    return found["encoding"]
