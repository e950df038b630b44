"""Links from earlier releases, put into today's words so that they open the same figures."""

from collections.abc import Mapping, Sequence

from knn_ui.session.settings import OPTIONS
from knn_ui.session.sources import Source

Query = dict[str, list[str]]

# A tab that is gone, and the settings that show its figures today. The first of them names the page.
ALIASES: dict[tuple[str, str], dict[str, str]] = {
    ("compare", "scaling"): {"compare": "setup", "detail": "scaling"},
    ("compare", "votes"): {"compare": "setup", "detail": "votes"},
    ("compare", "importance"): {"compare": "features"},
    ("compare", "keep"): {"compare": "features"},
    ("noise", "grid"): {"noise": "curve", "noise_chart": "ks"},
    ("noise", "cause"): {"noise": "curve", "noise_chart": "cures"},
    ("verdict", "classes"): {"verdict": "errors"},
    ("verdict", "shares"): {"verdict": "cutoff"},
    ("verdict", "suspects"): {"verdict": "wrong", "among": "training"},
    ("verdict", "time"): {"choose_k": "more"},
    ("predict", "report"): {"predict": "code"},
}
_STEPS_OF_1 = "wine", "code", "wine", "wine-scaling", "wine-k", "weights", "junk", "tumours", "checklist"
ALIASES |= {("step", str(number)): {"step": name} for number, name in enumerate(_STEPS_OF_1)}

OF_THIS_RELEASE = {"v": ["2"]}  # in every address that the app writes

_SAMPLES_OF_1 = {"wine", "breast_cancer", "penguins", "iris", "digits", "moons", "circles", "blobs"}
_NAMES_OF_1 = {
    *("data", "target", "use", "ignore", "number", "category", "as_typed", "missing", "cut", "encoding", "separator"),
    *("decimal", "header_line", "sheet", "k", "scaling", "metric", "p", "weights", "ties", "gaps", "reduce", "keep"),
    *("test_share", "scheme", "folds", "seed", "stratify", "group_identical", "measure", "k_max", "reveal"),
    *("projector", "step", "boundary", "view", "x", "y", "refit", "pair", "other_k", "other_metric", "compare"),
    *("keep_by", "kind", "noise", "level", "verdict", "predict"),
}
_START_OF_1 = {"k": ["5"], "measure": ["accuracy"], "balance": ["0"]}  # whatever the data


def as_of_today(query: Mapping[str, Sequence[str]]) -> Query:
    today = {name: list(texts) for name, texts in query.items()}
    if query and query.keys() <= _NAMES_OF_1:
        today = _taken_for_granted_in_1(query) | today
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


def _taken_for_granted_in_1(query: Mapping[str, Sequence[str]]) -> Query:
    source = Source(query.get("data", ["wine"])[-1])
    is_a_file = source.is_teachers and not source.is_project
    if not (is_a_file or source.key in _SAMPLES_OF_1):
        return {}
    granted = _START_OF_1 | ({"independent": ["1"]} if is_a_file else {})
    if "k_max" in query and (is_a_file or "target" in query):  # from Share: so it did open, and that took classes
        granted["task"] = ["classification"]
    return granted
