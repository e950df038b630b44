"""Links from earlier releases, put into today's words so that they open the same figures."""

from collections.abc import Mapping, Sequence

from knn_ui.session.settings import OPTIONS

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
    ("verdict", "suspects"): {"verdict": "wrong"},
    ("verdict", "time"): {"choose_k": "more"},
    ("predict", "report"): {"predict": "code"},
}

# Share in release 1 wrote all of these out. What has been added since must not change such a link's figures.
_ALL_OF_RELEASE_1 = {"k", "scaling", "metric", "weights", "ties", "gaps", "reduce", "test_share", "scheme", "seed"}
_ALL_OF_RELEASE_1 |= {"p", "keep", "folds", "stratify", "group_identical", "measure", "k_max", "reveal", "projector"}
_AS_IN_RELEASE_1 = {"task": ["classification"], "balance": ["0"], "learn": ["none"], "by": ["rows"]}

OF_THIS_RELEASE = {"v": ["2"]}  # tells today's links, where they are written in full, from those


def as_of_today(query: Mapping[str, Sequence[str]]) -> Query:
    today = {name: list(texts) for name, texts in query.items()}
    if today.keys() >= _ALL_OF_RELEASE_1 and "v" not in today:
        today = _AS_IN_RELEASE_1 | today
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
