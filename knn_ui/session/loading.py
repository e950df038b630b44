"""Loads the source that a visitor asked for. If that fails, the previous dataset stays; none takes its place unsaid."""

from dataclasses import replace

from knn_core import Attempt, Dataset, KnnError, progress
from knn_core.data import Choices, ReadOptions, Table, read_table
from knn_core.loading import build_dataset
from knn_core.loading.simulation import Simulation, simulated_table
from knn_core.phrases import named
from knn_ui.jobs import cache, needs
from knn_ui.jobs.memory import NoRoomError
from knn_ui.session import guesses, opening, state, uploads, working
from knn_ui.session.sources import SKETCH, GoneError, Source, read_shared, size_of, version_of
from knn_ui.session.state import Failure, Loaded, Visit


def settle(visit: Visit) -> Loaded:
    """The tab's dataset, up to date. Raises GoneError if it is not to be had."""
    try:
        if visit.wanted is not None:
            _try_to_load(visit, visit.wanted)
        if visit.loaded is None or not _is_current(visit, visit.loaded):
            _load_again(visit)
    finally:
        visit.just_left = None
    assert visit.loaded
    return visit.loaded


def pick(source: Source) -> None:
    """Ask for a dataset, as its owner left it if they have had it open."""
    visit = state.visit()
    work = visit.owner.works.get(source.key)
    if source.key == visit.source.key:
        visit.wanted = visit.source
    else:
        visit.wanted = replace(work.source, name=source.name or work.source.name) if work else source


def choose(choices: Choices) -> None:
    """Ask for the same data under other choices. What they leave open stays as it was guessed."""
    visit = state.visit()
    source = source_in_hand(visit)
    if visit.source.key == source.key:
        choices = guesses.kept(choices, visit.source.choices, visit.as_shown)
    visit.wanted = replace(source, choices=choices)


def resimulate(simulation: Simulation) -> None:
    """Ask for another draw of the simulated data. The settings stay."""
    visit = state.visit()
    visit.wanted = replace(visit.source, key=simulation.shape, simulation=simulation)


def undo() -> None:
    """Go back to the choices and the reading before the last change."""
    visit = state.visit()
    visit.wanted = visit.work.earlier[-1] if visit.work.earlier else None


def restore(attempt: Attempt) -> None:
    """Go back to a pinned attempt."""
    visit = state.visit()
    source = _as_pinned(visit.source, attempt)
    if source != replace(visit.source, choices=visit.as_shown):
        visit.work.earlier.append(visit.source)
    visit.change(spec=attempt.spec, plan=attempt.plan, k=attempt.k, measure=attempt.measure)
    values = visit.changes | {name: visit.settings.get(name) for name in opening.SET_UP}
    visit.show(replace(visit.link, source=source, values=values))
    visit.remembered = ()


def dataset_of(attempt: Attempt) -> Dataset:
    """The tab's data as it was read, or drawn, and chosen when the attempt was pinned."""
    loaded = settle(state.visit())
    source, data = _as_pinned(loaded.source, attempt), loaded.data
    if replace(source, choices=loaded.source.choices) == loaded.source:
        if source.choices == guesses.settled(data):
            return data
        table = data.table
    elif source.content is None:
        table = _shared_table(source)
    else:
        table = cache.compute(read_table, source.content, source.options, name=source.name)
    return cache.compute(checked_dataset, table, source.choices)


def source_in_hand(visit: Visit) -> Source:
    """The one that the Data page's controls act on."""
    in_hand = visit.failure or visit.loaded
    return in_hand.source if in_hand else visit.source


def shared_dataset(source: Source) -> Dataset:
    return cache.compute(checked_dataset, _shared_table(source), source.choices)


def checked_dataset(table: Table, choices: Choices) -> Dataset:
    data = build_dataset(table, choices)
    _ = data.findings  # worked out now, in this job's turn
    return data


def _as_pinned(source: Source, attempt: Attempt) -> Source:
    options = attempt.reading or source.options
    return replace(source, options=options, choices=attempt.choices, simulation=attempt.simulation)


def _is_current(visit: Visit, loaded: Loaded) -> bool:
    if loaded.source.is_private:
        return visit.owner.with_content(loaded.source) == loaded.source
    try:
        return version_of(loaded.source.key) == loaded.version
    except GoneError:
        return False


def _load_again(visit: Visit) -> None:
    """What the address names: in a new tab, or because the data has changed or gone since."""
    source, before, failure = visit.source, visit.loaded, visit.failure
    if before:
        source = replace(source, choices=visit.as_shown)
        visit.loaded, visit.source = None, source
        visit.picks.clear()
    try:
        _load(visit, source)
    except GoneError:
        raise
    except KnnError as error:
        plain = Source(source.key, name=source.name)
        if source == plain:
            raise GoneError(f"{source.title} cannot be opened. {error}") from None
        visit.notices.append(f"The choices for {source.title} do not fit it, so the defaults are used. {error}")
        visit.source = plain
        _load_again(visit)
    visit.failure = failure
    if before and not source.is_private:
        visit.notices.append(f"{source.title} has been saved again on the server. The pages now show its new rows.")


def _try_to_load(visit: Visit, source: Source) -> None:
    before = visit.source
    try:
        _load(visit, source)
    except GoneError as error:
        visit.wanted = None
        visit.errors.append(str(error))
    except KnnError:
        visit.wanted = None
    except Exception:
        visit.wanted = None  # a fault of ours, which must not come back with every run
        raise
    else:
        earlier = visit.work.earlier if before.key == source.key else None
        if earlier and earlier[-1] is source:
            earlier.pop()
        elif earlier is not None and before != visit.source:
            earlier.append(before)


def _load(visit: Visit, source: Source) -> None:
    """An error in the data is also left in `visit.failure`."""
    source, table = _with_content(visit, source) if source.is_private else source, None
    try:
        with working.on_behalf(private=source.is_private):
            version, project = version_of(source.key), opening.teachers_project(source)
            if project and source.choices.target is None and source.options == ReadOptions():
                stated = {name: value for name, value in vars(source.choices).items() if value}
                source = replace(source, options=project.file.reading, choices=replace(project.choices, **stated))
            table = _private_table(visit, source) if source.is_private else _shared_table(source)
            source = _after_reading_anew(visit, source, table)
            data = _private_dataset(visit, source, table) if source.is_private else shared_dataset(source)
            start = cache.compute(opening.starting_settings, data)
    except GoneError:
        raise
    except NoRoomError as error:  # no other reading or choice would help
        raise GoneError(f"{source.title} cannot be opened. {error}") from None
    except KnnError as error:
        visit.failure = Failure(source, table, error.with_traceback(None))
        raise
    state.stop_if_stale()  # the visitor may have asked for other data meanwhile
    opening.adopt(visit, Loaded(source, data, version), start, project)
    opening.remember(visit)
    for name in uploads.keep_last_few(visit.owner):
        visit.notices.append(
            f"The server holds your last {uploads.MOST_IN_MENU} files, so {name} has gone, with any file of new rows "
            "for it. Upload it again, and its settings and pinned attempts come back."
        )


def _with_content(visit: Visit, source: Source) -> Source:
    if source.name and (held := visit.owner.with_content(source)):
        return held
    if not source.name:
        raise GoneError(
            f"This link is to someone else's {source.kind}, or to one that was forgotten. Only the browser that made "
            "it can open it. Ask for the saved project, or upload the data here."
        )
    if source.key == SKETCH:
        raise GoneError("Your sketch is no longer on the server. Open a saved project, or draw a new one.")
    gone = f"{source.name} is no longer on the server. Upload it again, and"
    if source.key in visit.owner.works:
        raise GoneError(f"{gone} its settings and pinned attempts come back.")
    raise GoneError(
        f"{gone} the settings in this address come back. Pinned attempts, the count of looks at the test rows "
        "and the file of new rows come back only from a saved project."
    )


def _after_reading_anew(visit: Visit, source: Source, table: Table) -> Source:
    """Another reading keeps the choices about each column that is still there."""
    loaded, in_hand = visit.loaded, source_in_hand(visit)
    if source.simulation != in_hand.simulation:
        return replace(source, choices=guesses.within(source.choices, table.names)) if source.simulation else source
    if loaded is None or source.key != in_hand.key or source.options == in_hand.options:
        return source
    if loaded.source.key != source.key:
        return replace(source, choices=guesses.within(source.choices, table.names))
    if any(source.bare() == each for each in visit.work.earlier):
        return source
    candidates = [visit.as_shown]
    if table.names != loaded.data.table.names:  # perhaps they are the columns of an earlier reading
        candidates += [each.choices for each in visit.work.earlier if each.options == source.options]
    choices = guesses.within(candidates[-1], table.names)
    if lapsed := sorted(candidates[-1].named_columns - choices.named_columns):
        visit.notices.append(f"Read this way, there is no column {named(lapsed)}. Undo brings it back, as you had it.")
    return replace(source, choices=choices)


def _shared_table(source: Source) -> Table:
    if source.simulation:
        return cache.compute(simulated_table, source.simulation)
    return cache.compute(read_shared, source.key, source.options, version_of(source.key), size_of(source.key))


def _private_table(visit: Visit, source: Source) -> Table:
    tables = [(loaded.source, loaded.data.table) for loaded in _loaded_in_tabs(visit)]
    if visit.failure and visit.failure.table:
        tables.append((visit.failure.source, visit.failure.table))
    for other, table in tables:
        if replace(other, choices=source.choices) == source:
            return table
    assert source.content is not None
    with working.status().working(len(source.content) * needs.FILE_BYTE):
        if len(source.content) > 10 * cache.MB:
            working.status().announce("Reading the file…")
        return read_table(source.content, source.options, name=source.name)


def _private_dataset(visit: Visit, source: Source, table: Table) -> Dataset:
    for loaded in _loaded_in_tabs(visit):
        if loaded.source == source:
            return loaded.data
    with working.status().working(needs.need_to_build(table)):
        progress.report(0.7)
        return checked_dataset(table, source.choices)


def _loaded_in_tabs(visit: Visit) -> list[Loaded]:
    """In all of the owner's, among them one that has just been reloaded."""
    tabs = [tab for tab in state.all_visits() if tab.secret == visit.secret]
    return [loaded for tab in tabs if (loaded := tab.loaded or tab.just_left)]
