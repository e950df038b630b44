"""How gaps and numbers are spelled in a cell."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

SPREADSHEET_ERRORS = (
    *("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!", "#error!"),
    *("#field!", "#blocked!", "#connect!", "#busy!", "#unknown!", "#python!", "#getting_data"),
)
ALWAYS_GAPS = frozenset({"", "?", "n/a", "nan", "null", "<na>", "\\n", *SPREADSHEET_ERRORS})
# Among numbers these are gaps. Among words they may be meant: North America, a minus grade.
DASHES = frozenset({"-", "--", "–", "—", "."})
DOUBTFUL_GAPS = DASHES | {"na", "n.a.", "n.a"}
INFINITIES = frozenset(sign + word for sign in ("", "+", "-") for word in ("inf", "infinity", "∞"))
GAPS_AMONG_NUMBERS = ALWAYS_GAPS | DOUBTFUL_GAPS | INFINITIES | {"none", "missing", "nil"}

# These patterns serve both Python's re and Arrow's RE2.
_EXPONENT = r"(?:[eE][-+]?[0-9]+)?"
_POINT_GROUPS = r"[1-9][0-9]{0,2}(?:(?:,[0-9]{2})*,[0-9]{3}|(?:[, '’][0-9]{3})+)"
_COMMA_GROUPS = r"[1-9][0-9]{0,2}(?:[. '’][0-9]{3})+"
DIGITS = {
    ".": rf"(?:(?:[0-9]+|{_POINT_GROUPS})(?:\.[0-9]*)?|\.[0-9]+){_EXPONENT}",
    ",": rf"(?:(?:[0-9]+|{_COMMA_GROUPS})(?:,[0-9]+)?|,[0-9]+){_EXPONENT}",
}
AMBIGUOUS = r"[1-9][0-9]{0,2}[.,][0-9]{3}"
CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺]|USD|EUR|GBP|CHF)"
_UNIT = r"[%‰$€£¥₹₩₽₺°A-Za-zµμ][A-Za-zµμł°/%]{0,9}(?:[23]|\.)?"
DECORATED = (
    rf"^(?P<before>\(?[-+]? ?{CURRENCY}? ?\(?[-+]?)"
    rf"(?P<digits>[0-9.,](?:[0-9.,'’ ]*[0-9.])?{_EXPONENT})"
    rf"(?P<minus>-?)\)? ?(?P<unit>{_UNIT})?\)?$"
)

_DECORATED = re.compile(DECORATED)
_DIGITS = {mark: re.compile(pattern) for mark, pattern in DIGITS.items()}
_INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\u200e\u200f\ufeff"))


def tidy(text: str) -> str:
    """One spelling for texts that look the same: accents composed, single spaces, none around."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())


def plain_width(text: str) -> str:
    """Full-width digits, hard spaces and the typographic minus, as a keyboard types them."""
    return unicodedata.normalize("NFKC", tidy(text)).replace("−", "-").replace("–", "-")


def folded(text: str) -> str:
    return tidy(text).casefold()


def fitting_marks(cell: str) -> tuple[str, ...]:
    """The decimal marks under which the cell is a number."""
    match = _DECORATED.match(cell.strip() if cell.isascii() else plain_width(cell))
    return tuple(mark for mark in _DIGITS if _DIGITS[mark].fullmatch(match["digits"])) if match else ()


def evident_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that most cells need, of those that fit only one."""
    votes = Counter(marks[0] for marks in map(fitting_marks, cells) if len(marks) == 1)
    return max(".,", key=lambda mark: votes[mark]) if votes else None


def is_number(cell: str) -> bool:
    return bool(fitting_marks(cell))


def is_word(cell: str) -> bool:
    return not is_number(cell) and cell.strip().lower() not in GAPS_AMONG_NUMBERS


def number_text(value: float) -> str:
    """The shortest text that reads back as the value: 12 for 12.0."""
    return repr(float(value) + 0.0).removesuffix(".0")


def name_words(name: str) -> list[str]:
    """“customerID” and “customer_id” both give customer, id."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
