"""Pieces of pages that are built once and then sent to every visitor, since building an element is the slow part."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

from knn_ui import internals
from knn_ui.jobs.memory import MB
from knn_ui.jobs.store import Store
from knn_ui.session import state

Arguments = ParamSpec("Arguments")

_kept = Store(24 * MB)


def drawn_once(draw: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """For a piece that follows from its hashable arguments alone. It cannot see the visit; its callbacks can.

    Its widgets are buttons with a callback, are bound (`state.bind`), or are panels that the caller knows to be shut.
    It may hold no map and no download, which are served to one session.
    """

    @wraps(draw)
    def shared(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        key = draw, internals.place(), *args, *kwargs.items()
        if drawing := _kept.get(key, None):
            internals.replay(drawing)
            return
        with state.unseen() as visit:
            drawing = internals.record(lambda: draw(*args, **kwargs))
        if not visit.has_own_data:  # nothing of which may outlast Forget
            _kept.put(key, drawing)

    return shared
