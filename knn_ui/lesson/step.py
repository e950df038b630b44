"""What a step of the lesson is: a story, a picture, a guess, and an answer that is worked out from the data."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Any

from knn_ui.parts.map import maps
from knn_ui.session import loading, navigation, state
from knn_ui.session.lab import Lab
from knn_ui.session.settings import Settings, label_of
from knn_ui.session.sources import Source
from knn_ui.session.state import Pick
from knn_ui.viewer.component import Panel


def settings(**values: Any) -> Mapping[str, Any]:
    return MappingProxyType(values)


@dataclass(frozen=True)
class Answer:
    right_guess: int
    text: str  # Markdown
    figures: tuple[tuple[str, str], ...] = ()  # a number to show large, and what it is


class Step:
    """Its data and results are the same for everyone, so a class shares them."""

    name: str  # in the address
    story: str  # Markdown; here and in the question, {lab} is the step's Lab
    question = ""  # a step without one has no answer
    guesses: tuple[str, ...] = ()
    source = Source("wine")
    set_up = settings()
    at_best_k = False
    page = "boundary"  # the full page, which opens with the same data and settings
    picked: Pick | None = None

    @property
    def title(self) -> str:
        return label_of("step", self.name)

    def lab(self) -> Lab:
        lab = Lab(loading.shared_dataset(self.source), Settings().set(**self.set_up))
        return lab.set(k=lab.sweep().best_k) if self.at_best_k else lab

    def ask(self, lab: Lab) -> str:
        return self.question.format(lab=lab)

    def answer(self, lab: Lab) -> Answer:
        raise NotImplementedError

    def panels(self, lab: Lab) -> tuple[Panel, ...]:
        """The maps that the step shows, if any."""
        return ()

    def before(self, lab: Lab) -> None:
        """The picture beside the question. By default the first map, without its score."""
        lab = self.with_own_k(lab)
        self.show_maps(lab, replace(self.panels(lab)[0], score=None, name=""))

    def after(self, lab: Lab) -> None:
        """The picture beside the answer. By default all the maps."""
        lab = self.with_own_k(lab)
        self.show_maps(lab, *self.panels(lab))

    def show_link(self, lab: Lab, label: str) -> None:
        navigation.link_with(self.page, label, self.source, self.with_own_k(lab).settings)

    def with_own_k(self, lab: Lab) -> Lab:
        """Each step's slider is its own, and leaves the answer and the other pages alone."""
        return lab.set(k=state.visit().owner.lesson.ks.get(self.name, lab.k))

    def show_maps(self, lab: Lab, *panels: Panel) -> None:
        def keep(k: int) -> None:
            state.visit().owner.lesson.ks[self.name] = k

        key = f"lesson {self.name}"
        if len(panels) == 1:
            maps.live_map(lab, key, on_k=keep, picked=self.picked, details=False, shown=panels[0])
        else:
            maps.pair_of_maps(lab, f"{key} pair", (panels[0], panels[1]), keep, details=False)


@dataclass(frozen=True)
class Chapter:
    title: str
    icon: str
    summary: str
    steps: tuple[Step, ...]


def plain(panel: Panel, scored_on: str = "") -> Panel:
    """Without the words that the lesson has yet to teach. It keeps its score if that is given a name."""
    score = replace(panel.score, about=scored_on) if panel.score and scored_on else None
    return replace(panel, title="", score=score, is_plain=True)


def band(value: float, *edges: float) -> int:
    """Which guess holds a value: how many of the edges between the guesses it is past."""
    return sum(bool(value > edge) for edge in edges)
