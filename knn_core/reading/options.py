"""How a file is to be read."""

import codecs
from dataclasses import dataclass

from knn_core.errors import KnnError, require_choice

SPACES = " "  # as a separator: any run of spaces and tabs
SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", SPACES: "spaces"}
DECIMALS = {".": "point", ",": "comma"}
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16, little-endian",
    "utf-16-be": "UTF-16, big-endian",
    "utf-32": "UTF-32",
    "cp1252": "Western (Windows-1252)",
    "latin-1": "Western (Latin-1)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean",
    "gb18030": "Chinese, simplified (GBK)",
    "big5": "Chinese, traditional (Big5)",
}


@dataclass(frozen=True)
class ReadOptions:
    """How a file is to be read. A field left at None is worked out from the file.

    Parameters
    ----------
    encoding : any codec that Python knows, such as "cp1251" or "gbk".
    separator : one character; a space stands for any run of spaces and tabs.
    decimal : "." or ",".
    header_line : counted from 1; 0 says that there is no header.
    sheet : the name of a workbook's sheet.
    """

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_line: int | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        if self.encoding is not None:
            _require_encoding(self.encoding)
        if self.decimal is not None:
            require_choice("decimal mark", self.decimal, DECIMALS)
        if self.separator is not None and not is_separator(self.separator):
            raise KnnError(f"The separator must be one character, such as , or ; and not {self.separator!r}.")
        if self.header_line is not None and self.header_line < 0:
            raise KnnError(f"The header line counts from 1, with 0 for no header; it is {self.header_line}.")


AUTOMATIC = ReadOptions()


def is_separator(text: str) -> bool:
    return len(text) == 1 and text.isascii() and text not in '"\r\n\0'


def _require_encoding(name: str) -> None:
    try:
        codecs.lookup(name)
        "".encode(name)  # codecs such as base64 exist, but do not make text
    except (LookupError, ValueError):
        raise KnnError(f"Unknown encoding {name!r}. Try one of: {', '.join(ENCODINGS)}.") from None
