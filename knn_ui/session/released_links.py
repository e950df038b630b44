"""Links from earlier releases, put into today's words so that they open the same figures."""

from collections.abc import Mapping, Sequence

from knn_ui.session.settings import OPTIONS
from knn_ui.session.sources import Source

Query = dict[str, list[str]]

# A tab that is gone, and the settings that show its figures today. The first of them names the page.
ALIASES: dict[tuple[str, str], dict[str, str]] = {
    ("compare", "scaling"): {"compare": "setup"},
    ("compare", "votes"): {"compare": "setup"},
    ("compare", "importance"): {"compare": "features"},
    ("compare", "keep"): {"compare": "features"},
    ("noise", "grid"): {"noise": "curve"},
    ("noise", "cause"): {"noise": "curve"},
    ("verdict", "classes"): {"verdict": "errors"},
    ("verdict", "shares"): {"verdict": "cutoff"},
    ("verdict", "suspects"): {"verdict": "wrong", "among": "training"},
    ("verdict", "time"): {"choose_k": "more"},
    ("predict", "report"): {"predict": "code"},
}

OF_THIS_RELEASE = {"v": ["2"]}  # in every address that the app writes

# Release 1 started every dataset alike. The samples still start so; a teacher's file may not.
_AS_IN_RELEASE_1 = {"k": ["5"], "measure": ["accuracy"], "balance": ["0"], "learn": ["none"], "by": ["rows"]}


def as_of_today(query: Mapping[str, Sequence[str]]) -> Query:
    today = {name: list(texts) for name, texts in query.items()}
    source = Source(today.get("data", [""])[-1])
    if "v" not in today and source.is_teachers and not source.is_project:
        was_shared = "k_max" in today and "measure" in today  # so it did open, which it could only with classes
        today = _AS_IN_RELEASE_1 | ({"task": ["classification"]} if was_shared else {}) | today
    for name, instead in _aliases_in(query).items():
        del today[name]
        today |= {other: [text] for other, text in instead.items()}
    return today


def page_today(page: str, query: Mapping[str, Sequence[str]]) -> str:
    """The page that holds what this address showed."""
    tab = next(iter(_aliases_in(query).get(page, ())), None)
    return (OPTIONS[tab].page or page) if tab in OPTIONS else page


def _aliases_in(query: Mapping[str, Sequence[str]]) -> dict[str, dict[str, str]]:
    return {
        name: instead
        for (name, released), instead in ALIASES.items()
        if name in query and query[name][-1] == released and released not in (OPTIONS[name].choices or ())
    }
