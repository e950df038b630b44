"""Picks the quickest way to search some rows, and keeps what it builds for that."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from knn_core import progress
from knn_core.arrays import Floats, Ints, kernel_input
from knn_core.engine.copies import has_many_copies, without_spare_copies
from knn_core.engine.pruned import LARGEST_VALUE, PrunedSearch, pruned_cost
from knn_core.engine.rough import RoughTrain
from knn_core.engine.scan import scan_cost, scan_search
from knn_core.engine.shadows import Projection, first_projection
from knn_core.engine.tree import Tree

Part = TypeVar("Part")

_WIDEST_TREE = 15


class Searcher:
    """For checked rows, none of whose values is further from zero than `largest`. Threads may share it."""

    def __init__(self, rows: Floats, p: float, largest: float, is_prepared: bool = False) -> None:
        self.rows, self._p, self._largest = kernel_input(rows), p, largest
        self._is_prepared = is_prepared  # for many small searches, none of which would pay for building anything
        self._queries_seen = 0
        self._parts: dict[str, Any] = {}
        self._building = threading.RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Searcher, (self.rows, self._p, self._largest, self._is_prepared)

    def prepare(self, k: int) -> None:
        self._is_prepared = True
        self.search(self.rows[:1], k, self._largest)

    def search(self, queries: Floats, k: int, largest: float, in_any_order: bool = False) -> tuple[Ints, Floats]:
        """Indices and distances, both (queries, k). No value of the queries is further from zero than `largest`."""
        if not len(queries):
            return np.empty((0, k), np.int64), np.empty((0, k))
        self._queries_seen += len(queries)
        if (self._is_prepared or self._queries_seen > 100) and self._part("copies", lambda: has_many_copies(self.rows)):
            kept, searcher = self._without_spare_copies(k)
            searcher._queries_seen += len(queries)
            indices, distances = searcher._search_all_rows(queries, k, largest, in_any_order)
            return kept[indices], distances
        return self._search_all_rows(queries, k, largest, in_any_order)

    def _without_spare_copies(self, k: int) -> tuple[Ints, "Searcher"]:
        """The rows that are left, and their searcher. Those made for a larger k serve too."""
        with self._building:
            if k > self._parts.get("copies kept", 0):
                kept = without_spare_copies(self.rows, k)
                searcher = Searcher(self.rows[kept], self._p, self._largest, self._is_prepared)
                self._parts |= {"copies kept": k, "fewer rows": (kept, searcher)}
            return self._parts["fewer rows"]

    def _search_all_rows(self, queries: Floats, k: int, largest: float, in_any_order: bool) -> tuple[Ints, Floats]:
        indices, distances = np.empty((len(queries), k), np.int64), np.empty((len(queries), k))
        if tree := self._tree_that_pays(len(queries), k):
            tree.search(queries, self._p, indices, distances)
        elif projection := self._projection_that_pays(queries, k, largest):
            with progress.stretch(0, 0.2):
                pruned = self._part("pruned", lambda: PrunedSearch(self.rows, projection))
            with progress.stretch(0.2, 1):
                pruned.search(queries, indices, distances)
        else:
            rough = self._part("rough", lambda: RoughTrain(self.rows, self._p, self._largest))
            scan_search(rough.with_room_for(largest), queries, indices, distances, in_any_order)
        return indices, distances

    def _tree_that_pays(self, queries: int, k: int) -> Tree | None:
        rows, features = self.rows.shape
        if self._is_prepared:
            worth_growing = features <= _WIDEST_TREE
        else:
            worth_growing = self._queries_seen > 500 and features < 10 and rows > 250 * 3.3**features
        if not worth_growing:
            return None
        tree = self._part("tree", lambda: Tree(self.rows))
        return tree if queries * tree.cost(k, self._p) < scan_cost(rows, features, queries) else None

    def _projection_that_pays(self, queries: Floats, k: int, largest: float) -> Projection | None:
        rows, features = self.rows.shape
        axes = min(features // 6, 127)
        if self._p != 2 or axes < 15 or max(largest, self._largest) > LARGEST_VALUE:
            return None

        def pays(passing_share: float) -> bool:
            cost = pruned_cost(rows, features, axes, len(queries), passing_share)
            return cost < 0.8 * scan_cost(rows, features, len(queries))

        if rows * len(queries) < 3e7 or not pays(k / rows):  # in a smaller search, even judging would show
            return None
        projection = self._part("projection", lambda: first_projection(self.rows, axes))
        return projection if projection and pays(projection.passing_share(self.rows, queries, k)) else None

    def _part(self, name: str, build: Callable[[], Part]) -> Part:
        with self._building:
            if name not in self._parts:
                self._parts[name] = build()
            part: Part = self._parts[name]
        return part
