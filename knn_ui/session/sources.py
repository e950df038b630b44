"""Where a dataset comes from: a sample, one of the teacher's files, or a visitor's own bytes."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from knn_core import SAMPLES, KnnError
from knn_core.data import Choices, ReadOptions, Table, read_table, sample_table

UPLOAD, SKETCH = "upload", "sketch"
FILE_TYPES = ("csv", "tsv", "txt", "data", "dat", "tab", "xlsx", "arff")
_TEACHER = "file:"


@dataclass(frozen=True)
class Source:
    key: str = "wine"
    options: ReadOptions = field(default_factory=ReadOptions)
    choices: Choices = field(default_factory=Choices)
    name: str = ""  # with `content`, for a visitor's own data
    content: bytes | None = field(default=None, repr=False)

    @property
    def is_private(self) -> bool:
        return self.content is not None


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
    titles = {key: path.name for key, path in teacher_files().items()}
    return titles | {key: sample.title for key, sample in SAMPLES.items()}


def version_of(key: str) -> int:
    """Changes when the teacher saves the file again."""
    return _teacher_file(key).stat().st_mtime_ns if key.startswith(_TEACHER) else 0


def read_shared(key: str, options: ReadOptions, version: int) -> Table:
    """`version` only tells cached readings apart."""
    return read_table(_teacher_file(key), options) if key.startswith(_TEACHER) else sample_table(key)


def _teacher_file(key: str) -> Path:
    if path := teacher_files().get(key):
        return path
    raise KnnError("That file is no longer offered. Choose another dataset.")
