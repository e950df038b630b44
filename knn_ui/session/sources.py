"""Where a dataset comes from: a sample, a simulation, one of the teacher's files, or a visitor's own bytes."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import cast

from knn_core import SAMPLES, KnnError
from knn_core.data import Choices, ReadOptions, Table, read_table
from knn_core.data.shapes import SHAPES, ShapeName
from knn_core.loading import sample_table
from knn_core.loading.simulation import Simulation
from knn_core.project import SUFFIX, Project, open_project

UPLOAD, SKETCH = "upload", "sketch"
FILE_TYPES = ("csv", "tsv", "txt", "data", "dat", "tab", "xlsx", "xlsm", "xls", "arff", SUFFIX[1:])
_TEACHER = "file:"


@dataclass(frozen=True)
class Source:
    key: str = "wine"  # a sample's or a simulated shape's name, file:NAME, upload:DIGEST or sketch
    options: ReadOptions = field(default_factory=ReadOptions)
    choices: Choices = field(default_factory=Choices)
    name: str = ""  # of a visitor's own data
    content: bytes | None = field(default=None, repr=False)  # of the same, while it is in hand
    simulation: Simulation | None = None

    def __post_init__(self) -> None:
        if self.key in SHAPES and self.simulation is None:
            object.__setattr__(self, "simulation", Simulation(cast(ShapeName, self.key)))

    @property
    def kind(self) -> str:
        return self.key.partition(":")[0]

    @property
    def is_private(self) -> bool:
        return self.kind in (UPLOAD, SKETCH)

    @property
    def is_teachers(self) -> bool:
        return self.key.startswith(_TEACHER)

    @property
    def is_project(self) -> bool:
        """Whether it is a project among the teacher's files."""
        return self.is_teachers and self.key.lower().endswith(SUFFIX)

    @property
    def title(self) -> str:
        if self.simulation:
            return self.simulation.title
        return SAMPLES[self.key].title if self.key in SAMPLES else self.name or self.key.removeprefix(_TEACHER)

    def bare(self) -> "Source":
        """Without the bytes, for whatever must not keep them alive."""
        return replace(self, content=None)


_BUILT_IN = {key: Source(key).title for key in (*SAMPLES, *SHAPES)}


class GoneError(KnnError):
    """The data that was asked for is not on this server, or not this browser's."""


def teacher_files() -> dict[str, Path]:
    """The data files directly inside KNN_LAB_DATA. A link names a key of this list, never a path."""
    folder = Path(os.environ.get("KNN_LAB_DATA") or os.devnull)
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return {
        _TEACHER + path.name: path
        for path in paths
        if path.suffix[1:].lower() in FILE_TYPES and path.is_file() and not path.is_symlink() and path.name[0] != "."
    }


def shared_titles() -> dict[str, str]:
    return {key: Source(key).title for key in teacher_files()} | _BUILT_IN


def version_of(key: str) -> int:
    """Changes when the teacher saves the file again."""
    return teacher_file(key).stat().st_mtime_ns if key.startswith(_TEACHER) else 0


def size_of(key: str) -> int:
    return teacher_file(key).stat().st_size if key.startswith(_TEACHER) else 0


def read_shared(key: str, options: ReadOptions, version: int, file_size: int) -> Table:
    """`version` only tells cached readings apart, and `file_size` tells the cache the job's need."""
    if Source(key).is_project:
        return open_project(teacher_file(key)).table(options)
    return read_table(teacher_file(key), options) if key.startswith(_TEACHER) else sample_table(key)


def read_set_up(key: str, version: int) -> Project:
    """A teacher's project without its files' bytes."""
    project = open_project(teacher_file(key))
    return replace(project, file=replace(project.file, content=b""), new_rows=None)


def teacher_file(key: str) -> Path:
    if path := teacher_files().get(key):
        return path
    raise GoneError(f"{Source(key).title[:80]} is not offered on this server. Choose another dataset.")
