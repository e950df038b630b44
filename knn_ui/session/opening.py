"""Which settings a dataset opens with: where it starts, what the visitor brings along, and what they left there."""

from dataclasses import replace
from typing import Any

from knn_core import Attempt, Dataset, Project, starting_point
from knn_core.tasks import task_of
from knn_ui.jobs import cache
from knn_ui.session import guesses, links
from knn_ui.session.links import Link
from knn_ui.session.owners import MOST_ATTEMPTS, Work
from knn_ui.session.settings import OPTIONS, Settings
from knn_ui.session.sources import Source, read_set_up, version_of
from knn_ui.session.state import Loaded, Visit

SET_UP = [name for name, option in OPTIONS.items() if option.page is None and name != "projector"]
_LEFT_WITH_THE_DATA = {*SET_UP, *(name for name, option in OPTIONS.items() if option.of_data)}


def starting_settings(data: Dataset) -> Settings:
    start = starting_point(data)
    return Settings(start.spec, start.plan, start.k, start.measure)


def fitted(settings: Settings, start: Settings, data: Dataset) -> Settings:
    """What does not fit the data falls back to where the data starts."""
    measure = settings.measure if settings.measure in task_of(data).measures else start.measure
    return settings.set(
        measure=measure, interest=settings.spec.interest if settings.spec.interest in data.classes else None
    )


def teachers_project(source: Source) -> Project | None:
    return cache.compute(read_set_up, source.key, version_of(source.key)) if source.is_project else None


def link_in(project: Project) -> tuple[Link, list[str]]:
    """A project's settings, checked as a link's are."""
    saved = Settings(project.spec, project.plan, project.k, project.measure, reveal=project.revealed)
    view = {name: texts for name, texts in project.view.items() if texts}
    values = {name: saved.get(name) for name in SET_UP if name not in view}
    link, notices = links.from_query(view | links.to_query(Link(values=values)))
    return link, [notice.replace("link's", "project's", 1) for notice in notices]


def take_over(work: Work, project: Project) -> None:
    """Add a project's attempts and looks to an owner's."""

    def on_its_rows(attempt: Attempt) -> Attempt:
        simulation = attempt.simulation or project.simulation
        if work.source.is_teachers and simulation == project.simulation:
            simulation = None  # the file itself gives that draw
        return replace(attempt, reading=attempt.reading or project.file.reading, simulation=simulation)

    saved = map(on_its_rows, filter(_can_be_set, project.attempts[:MOST_ATTEMPTS]))
    work.attempts = tuple(dict.fromkeys((*work.attempts, *saved)))
    work.looks = max(work.looks, project.looks)
    if project.revealed and project.looks:
        shown = Attempt("", project.choices, project.spec, project.plan, project.k, measure="")
        work.looked_with.add(on_its_rows(shown))


def adopt(visit: Visit, loaded: Loaded, start: Settings, project: Project | None) -> None:
    """Make `loaded` the tab's dataset. `project` is the teacher's, if the data lies in one."""
    before, source, data = visit.loaded, loaded.source.bare(), loaded.data
    work = visit.owner.works.get(source.key)
    if project:
        start = start.set(**link_in(project)[0].values)
    if source.key != visit.source.key:
        left_there = work.changes if work else {}
        settings = start.set(**_brought_along(visit, to_project=bool(project)) | left_there)
    elif before is None:
        settings = start.set(**visit.changes)
    elif (before.data.target, before.data.task) != (data.target, data.task):
        settings = start.set(**_brought_along(visit, to_project=False))
    else:
        settings = _with_the_split_as_shown(visit, before.data, data)
    if source.key != visit.source.key or (before and before.data is not data):
        visit.picks.clear()
        visit.exact.clear()
    if source.key != visit.source.key:
        visit.row = dict(work.row) if work else {}
    visit.source, visit.start, visit.settings, visit.stated = source, start, fitted(settings, start, data), set()
    visit.loaded, visit.wanted, visit.failure, visit.as_shown = loaded, None, None, guesses.settled(data)
    if project and work is None:
        take_over(visit.work, project)


def reset(visit: Visit) -> None:
    """The model and the split go back to where the dataset starts. The data and the page stay."""
    visit.change(**{name: visit.start.get(name) for name in SET_UP})
    visit.exact.clear()


def remember(visit: Visit) -> None:
    """Leave the set-up with its owner, for when they pick this dataset again. Merely to open a link changes none."""
    changes = {name: value for name, value in visit.changes.items() if name in _LEFT_WITH_THE_DATA}
    set_up = visit.source, changes, dict(visit.row)
    if visit.remembered not in (None, set_up) or visit.source.key not in visit.owner.works:
        visit.work.source, visit.work.changes, visit.work.row = set_up
    visit.remembered = set_up


def attempt(visit: Visit, name: str) -> Attempt:
    """The tab's set-up, for `visit.work.pin`."""
    now, source = visit.settings, visit.source
    return Attempt(name, visit.as_shown, now.spec, now.plan, now.k, now.measure, source.options, source.simulation)


def count_look(visit: Visit) -> None:
    """Each set-up for which the test rows are on show counts once, by whatever measure."""
    if visit.settings.reveal and (seen := replace(attempt(visit, ""), measure="")) not in visit.work.looked_with:
        visit.work.looked_with.add(seen)
        visit.work.looks += 1


def _with_the_split_as_shown(visit: Visit, before: Dataset, data: Dataset) -> Settings:
    """Other columns give other evidence. A stricter split stays; a shuffled one gives way, and that is said."""
    was, now, settings = before.dependence.by, data.dependence.by, visit.settings
    is_guessed = guesses.leaves_split_open(before.choices) and guesses.leaves_split_open(data.choices)
    if was == now or settings.plan.by != "auto" or not is_guessed:
        return settings
    if was == "blocks":
        return settings.set(by=was)
    visit.notices.append(f"With these columns, the rows are split in another way. {data.dependence.reason}")
    return settings


def _can_be_set(attempt: Attempt) -> bool:
    """Whether the controls reach it. A project written in Python can ask for more."""
    saved = Settings(attempt.spec, attempt.plan, attempt.k, attempt.measure)
    link, _ = links.from_query(links.to_query(Link(values={name: saved.get(name) for name in SET_UP})))
    return Settings().set(**link.values) == saved


def _brought_along(visit: Visit, *, to_project: bool) -> dict[str, Any]:
    staying = [name for name, option in OPTIONS.items() if option.of_data or (to_project and name in SET_UP)]
    return {name: value for name, value in visit.changes.items() if name not in staying}
