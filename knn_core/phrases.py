"""Short lists and counts for messages, so that a wide file gives no wall of text."""

from collections.abc import Iterable

LONGEST_QUOTE = 60


def quoted(text: str) -> str:
    return f"“{text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 1] + '…'}”"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], most: int = 6) -> str:
    every = list(items)
    texts = [str(item) for item in every[:most]]
    if len(every) > most:
        texts.append(f"{len(every) - most:,} more")
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def named(names: Iterable[str], most: int = 6) -> str:
    return listed(map(quoted, names), most)


def on_lines(lines: Iterable[object]) -> str:
    every = list(lines)
    return f"{'line' if len(every) == 1 else 'lines'} {listed(every)}"
