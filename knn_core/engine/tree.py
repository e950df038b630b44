"""Exact search in few dimensions, with a k-d tree.

Node n has the children 2n and 2n + 1, and each holds half of its rows; node 1 is the root.
"""

from typing import NamedTuple

import numpy as np

from knn_core.arrays import Floats, Ints, kernel_input
from knn_core.engine import pool
from knn_core.engine.distance import distance, offer, term, widened_term
from knn_core.engine.jit import helper, kernel

_LEAF = 24
_VISIT_COST = 50  # for each feature of a box or a point


class _Nodes(NamedTuple):
    points: Floats  # (rows, features), each node's rows together
    rows: Ints  # where each point stood
    spans: Ints  # (nodes, 2) first point and end
    boxes: Floats  # (nodes, 2, features) least and greatest values


class Tree:
    def __init__(self, train: Floats) -> None:
        count = 4 << max(0, int(np.log2(len(train) / _LEAF)))
        boxes = np.empty((count, 2, train.shape[1]))
        nodes = _Nodes(train.copy(), np.arange(len(train)), np.empty((count, 2), np.int64), boxes)
        nodes.spans[1] = 0, len(train)
        _split_nodes(nodes, 1, 2)
        pool.run_each(lambda half: _split_nodes(nodes, half, count), (2, 3), cost=min(5000 * len(train), 1e9))
        self._nodes = nodes
        self._costs: dict[tuple[int, float], float] = {}

    @property
    def order(self) -> Ints:
        """The rows, with those that lie together next to each other."""
        return self._nodes.rows

    def search(self, queries: Floats, p: float, indices: Ints, distances: Floats) -> None:
        """Fill `indices` and `distances`, both (queries, k)."""
        leaves = np.empty(len(queries), np.int64)
        _find_leaves(self._nodes, kernel_input(queries), leaves)
        order = np.argsort(leaves)  # neighbouring queries read the same parts of the tree
        cost = self.cost(indices.shape[1], p)
        pool.run_blocks(lambda part: self._walk(queries, order[part], p, indices, distances), len(queries), cost=cost)

    def cost(self, k: int, p: float) -> float:
        """Of one query, in the scan's multiply-adds. It depends on how the rows lie, so a few of them are tried."""
        if (k, p) not in self._costs:
            points = self._nodes.points
            tried = points[np.linspace(0, len(points) - 1, 18, dtype=int)[1:-1]]
            answers = np.empty((len(tried), k), np.int64), np.empty((len(tried), k))
            visits = self._walk(tried, np.arange(len(tried)), p, *answers) / len(tried)
            self._costs[k, p] = _VISIT_COST * visits * (points.shape[1] + 4)
        return self._costs[k, p]

    def _walk(self, queries: Floats, order: Ints, p: float, indices: Ints, distances: Floats) -> int:
        stack, stack_distances = np.empty(64, np.int64), np.empty(64)
        return _search(self._nodes, kernel_input(queries), order, p, stack, stack_distances, indices, distances)


@kernel
def _split_nodes(tree: _Nodes, top: int, limit: int) -> None:
    """Box and halve `top` and the nodes under it, as far as node number `limit`."""
    width = 1
    while top < limit:
        for node in range(top, top + width):
            start, stop = tree.spans[node, 0], tree.spans[node, 1]
            axis = _fit_box(tree.points[start:stop], tree.boxes[node])
            if 2 * node < len(tree.spans):
                middle = (start + stop) // 2
                _partition(tree, start, stop - 1, middle, axis)
                tree.spans[2 * node, 0], tree.spans[2 * node, 1] = start, middle
                tree.spans[2 * node + 1, 0], tree.spans[2 * node + 1, 1] = middle, stop
        top, width = 2 * top, 2 * width


@helper
def _fit_box(points: Floats, box: Floats) -> int:
    """Returns the box's widest axis."""
    widest = 0
    for j in range(points.shape[1]):
        low, high = np.inf, -np.inf
        for i in range(len(points)):
            low, high = min(low, points[i, j]), max(high, points[i, j])
        box[0, j], box[1, j] = low, high
        if high - low > box[1, widest] - box[0, widest]:
            widest = j
    return widest


@helper
def _partition(tree: _Nodes, left: int, right: int, middle: int, axis: int) -> None:
    """Hoare's selection: no point before `middle` is greater along the axis than any from it on."""
    points, rows = tree.points, tree.rows
    while left < right:
        pivot, i, j = points[middle, axis], left, right
        while i <= j:
            while points[i, axis] < pivot:
                i += 1
            while points[j, axis] > pivot:
                j -= 1
            if i <= j:
                rows[i], rows[j] = rows[j], rows[i]
                for c in range(points.shape[1]):
                    points[i, c], points[j, c] = points[j, c], points[i, c]
                i, j = i + 1, j - 1
        left, right = (i if j < middle else left), (j if middle < i else right)


@helper
def _distance_to_box(low: Floats, high: Floats, query: Floats, p: float) -> float:
    """The distance before its root is taken."""
    total = 0.0
    for j in range(len(query)):
        part = term(max(low[j] - query[j], query[j] - high[j], 0.0), p)
        total = max(total, part) if p == np.inf else total + part
    return total


@helper
def _nearer_child(tree: _Nodes, node: int, query: Floats, p: float) -> tuple[int, float, float]:
    """That child, its distance, and its sibling's."""
    left = _distance_to_box(tree.boxes[2 * node, 0], tree.boxes[2 * node, 1], query, p)
    right = _distance_to_box(tree.boxes[2 * node + 1, 0], tree.boxes[2 * node + 1, 1], query, p)
    return 2 * node + (right < left), min(left, right), max(left, right)


@kernel
def _find_leaves(tree: _Nodes, queries: Floats, leaves: Ints) -> None:
    for q in range(len(queries)):
        node = 1
        while 2 * node < len(tree.spans):
            node = _nearer_child(tree, node, queries[q], 1.0)[0]
        leaves[q] = node


@helper
def _search_one(
    tree: _Nodes, query: Floats, p: float, stack: Ints, stack_distances: Floats, indices: Ints, distances: Floats
) -> int:
    stack[0], stack_distances[0], depth, filled, bound, visits = 1, 0.0, 1, 0, np.inf, 0
    while depth:
        depth -= 1
        node = stack[depth]
        if stack_distances[depth] > bound:
            continue
        if 2 * node < len(tree.spans):
            nearer, stack_distances[depth + 1], stack_distances[depth] = _nearer_child(tree, node, query, p)
            stack[depth + 1], stack[depth] = nearer, nearer ^ 1
            depth += 2
            visits += 2
            continue
        visits += tree.spans[node, 1] - tree.spans[node, 0]
        for i in range(tree.spans[node, 0], tree.spans[node, 1]):
            point = tree.points[i]
            if _distance_to_box(point, point, query, p) <= bound:
                filled = offer(indices, distances, filled, tree.rows[i], distance(point, query, p))
                if filled == len(indices):
                    bound = widened_term(distances[filled - 1], p)
    return visits


@kernel
def _search(
    tree: _Nodes,
    queries: Floats,
    order: Ints,
    p: float,
    stack: Ints,
    stack_distances: Floats,
    indices: Ints,
    distances: Floats,
) -> int:
    """Returns how many boxes and points it visited."""
    visits = 0
    for q in order:
        if p == 2:  # as a constant, for a loop without branches
            visits += _search_one(tree, queries[q], 2.0, stack, stack_distances, indices[q], distances[q])
        else:
            visits += _search_one(tree, queries[q], p, stack, stack_distances, indices[q], distances[q])
    return visits
