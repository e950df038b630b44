"""A tab's work into a project file, and a project file into a tab."""

from collections.abc import Callable
from dataclasses import fields, replace

from knn_core import DataFile, KnnError, ModelSpec, Project, SplitPlan, open_project, save_project
from knn_core.maps.sketch import AMOUNT, MOST_POINTS, PENS, SIDE
from knn_ui.jobs import memory
from knn_ui.session import links, opening, uploads
from knn_ui.session.settings import OPTIONS
from knn_ui.session.sources import SKETCH, Source, teacher_file
from knn_ui.session.state import Visit

_STORED_BY_NAME = {"k", "measure", "reveal", *(each.name for part in (ModelSpec, SplitPlan) for each in fields(part))}


def saver(visit: Visit) -> Callable[[], bytes]:
    """What packs the work as it stands now. The packing waits until someone downloads it."""
    assert visit.loaded
    source, settings, work, new_rows = visit.loaded.source, visit.settings, visit.work, visit.new_rows
    others = {name: settings.get(name) for name in OPTIONS if name not in {*_STORED_BY_NAME, "projector"}}
    view = links.to_query(replace(visit.link, source=Source(), values=others))
    is_built_in = not (source.is_private or source.is_teachers)
    project = Project(
        DataFile(source.key) if is_built_in else _file_of(source),
        "sample" if is_built_in else "sketch" if source.key == SKETCH else "file",
        visit.as_shown,
        settings.spec,
        settings.plan,
        settings.k,
        settings.measure,
        settings.reveal,
        work.looks,
        work.attempts,
        visit.owner.sketch.points,
        _file_of(new_rows) if new_rows else None,
        {name: texts for name, texts in view.items() if name not in ("data", "v")},
        source.simulation,
        work.pairs if new_rows else {},
    )
    return lambda: save_project(_with_teachers_data(project, source) if source.is_teachers else project)


def open_in(visit: Visit, content: bytes) -> None:
    """Show a saved project. One that is refused changes nothing."""
    with memory.room_for(0):  # which grows once the zip has stated its sizes
        project, owner = open_project(content), visit.owner
    _require_drawable(project)
    if project.simulation:
        source = Source(project.simulation.shape, simulation=project.simulation)
    elif project.origin == "sample":
        project.table()  # refuses a sample that this release lacks
        source = Source(project.file.name)
    elif project.origin == "sketch":
        source = Source(SKETCH, name=project.file.name)
    else:
        source = _held(visit, project.file)
    new_rows = project.new_rows and _held(visit, project.new_rows)
    if project.sketch:
        owner.sketch = owner.sketch.replaced_by(project.sketch)
    link, notices = opening.link_in(project)
    values = {**link.values, "projector": visit.settings.projector}
    visit.show(replace(link, source=replace(source, choices=project.choices), values=values))
    visit.notices += notices
    visit.remembered = ()
    if new_rows:
        visit.new_rows = new_rows
        visit.work.pairs = project.pairs
    opening.take_over(visit.work, project)


def _file_of(source: Source) -> DataFile:
    return DataFile(source.title, source.content or b"", source.options)


def _held(visit: Visit, file: DataFile) -> Source:
    return replace(uploads.hold(visit, file.name or "data", file.content), options=file.reading)


def _with_teachers_data(project: Project, source: Source) -> Project:
    """The bytes go along, so that the project opens on a server that lacks the file."""
    path = teacher_file(source.key)
    if not source.is_project:
        return replace(project, file=replace(project.file, content=path.read_bytes()))
    inner = open_project(path)
    origin = "file" if inner.origin == "sketch" else inner.origin
    return replace(
        project, origin=origin, simulation=inner.simulation, file=replace(inner.file, reading=source.options)
    )


def _require_drawable(project: Project) -> None:
    on_pad = all(label in PENS and max(abs(x), abs(y)) <= 100 * SIDE for x, y, label in project.sketch)
    is_mixed = len({label == AMOUNT for _, _, label in project.sketch}) > 1
    if not on_pad or is_mixed or len(project.sketch) > MOST_POINTS:
        raise KnnError("This project's sketch is damaged. Save the project again.")
