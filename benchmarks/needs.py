"""What jobs really take, beside what the server claims for them before they start. Linux only."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import knn_core as knn
from benchmarks.timing import heading, peak_megabytes, row
from benchmarks.worst_files import WORST
from knn_core import limits
from knn_core.data import Choices, read_table
from knn_ui.jobs import memory
from knn_ui.jobs.needs import need_of
from knn_ui.server import kernels
from knn_ui.session.loading import checked_dataset

MOST_MB = 1400
K = 50


def measure(function: Callable[..., Any], *args: Any) -> tuple[Any, str]:
    """The result, if there is one, and "taken / claimed"."""
    first, needs, result = need_of(function, args, {}), [], None

    def claim(more: int) -> None:
        needs.append(first + more)
        if first + more > MOST_MB * memory.MB:
            raise memory.NoRoomError

    memory.return_to_system()
    Path("/proc/self/clear_refs").write_text("5")  # the peak starts again from here
    before = peak_megabytes()
    try:
        with limits.telling_needs(claim):
            claim(0)
            result = function(*args)
    except knn.KnnError:
        pass
    return result, f"{peak_megabytes() - before:,.0f}{' (refused)' * (result is None)} / {max(needs) // memory.MB:,}"


def main() -> None:
    kernels.load()
    heading("MB taken / MB claimed", "File", "Read", "Build", "Sweep", "Verdict", "Map", "Sweep on a sample")
    for name, make in WORST.items():
        table, *cells = measure(read_table, make())
        data, cell = measure(checked_dataset, table, Choices()) if table else (None, "")
        cells.append(cell)
        if data:
            spec, plan = knn.ModelSpec(), knn.SplitPlan(max_scored=500)
            cells += [measure(job, data, spec, plan, K)[1] for job in (knn.sweep_k, knn.evaluate)]
            cells.append(measure(knn.decision_map, data, spec, plan)[1])
            cells.append(measure(knn.sweep_k, data, spec, replace(plan, max_train=1000), K)[1])
        row(name, *cells)
