"""A Project into a zip, and back. Nothing in the zip is run, and nothing is unpacked to disk."""

import io
import os
import zipfile
import zlib
from dataclasses import replace
from typing import Any

import msgspec

from knn_core.columns.read_table import content_of
from knn_core.errors import KnnError
from knn_core.limits import BYTES_PER_MB, require_size, will_need
from knn_core.project.record import DataFile, Project

SUFFIX = ".knnlab"
FORMAT, VERSION = "knn-lab project", 1
_DESCRIPTION = "project.json"
_MEMBERS = {"file": "data", "new_rows": "new_rows"}  # where each DataFile's bytes lie
_LARGEST_DESCRIPTION = 4 * BYTES_PER_MB
_FIRST_NAME_AT = 30  # in any zip
_NEWER = "This project was saved by a newer k-NN Lab. Update k-NN Lab to open it."
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, KeyError, ValueError)


def save_project(project: Project) -> bytes:
    """Pack a project into the bytes of a `.knnlab` file.

    Parameters
    ----------
    project : Project

    Returns
    -------
    bytes
        A zip, which `open_project` and the app open.
    """
    files: dict[str, Any] = {field: file for field in _MEMBERS if (file := getattr(project, field))}
    bare: dict[str, Any] = {field: replace(file, content=b"") for field, file in files.items()}
    description = {"format": FORMAT, "version": VERSION, **msgspec.to_builtins(replace(project, **bare))}
    for field in files:
        del description[field]["content"]
    members = {_DESCRIPTION: msgspec.json.format(msgspec.json.encode(description))}
    members |= {_MEMBERS[field]: file.content for field, file in files.items() if file.content}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return packed.getvalue()


def open_project(source: str | os.PathLike[str] | bytes) -> Project:
    """Open a project that the app or `save_project` saved.

    Parameters
    ----------
    source : path or bytes

    Returns
    -------
    Project

    Raises
    ------
    KnnError
        If the file is damaged, too large, or from a newer release.

    Examples
    --------
    >>> import knn_core as knn
    >>> saved = knn.save_project(knn.Project(knn.DataFile("iris"), "sample", k=7))
    >>> project = knn.open_project(saved)
    >>> project.dataset().n_rows, project.k
    (150, 7)
    """
    content = content_of(source)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            project = _described(archive)
            packed = [field for field in _MEMBERS if getattr(project, field)]
            if project.origin == "sample":
                packed.remove("file")
            filled: dict[str, Any] = {name: _filled(getattr(project, name), archive, _MEMBERS[name]) for name in packed}
            return replace(project, **filled)
    except KnnError:
        raise
    except msgspec.ValidationError as error:
        raise KnnError(f"This project is damaged, or from a newer k-NN Lab: {error}.") from None
    except _ZIP_ERRORS:
        raise KnnError("This project file is damaged or incomplete. Download or save it again.") from None


def is_project(content: bytes) -> bool:
    """Whether these bytes are meant as a project, even a cut-off one, and not as a workbook or a table."""
    if not content.startswith(b"PK"):
        return False
    try:
        return _DESCRIPTION in zipfile.ZipFile(io.BytesIO(content)).namelist()
    except _ZIP_ERRORS:
        return content.startswith(_DESCRIPTION.encode(), _FIRST_NAME_AT)


def _described(archive: zipfile.ZipFile) -> Project:
    if archive.getinfo(_DESCRIPTION).file_size > _LARGEST_DESCRIPTION:
        raise KnnError("This project's description is far larger than any that k-NN Lab saves. Save it again.")
    description = msgspec.json.decode(_unpacked(archive, _DESCRIPTION), type=dict[str, Any])
    if description.pop("format", None) != FORMAT:
        raise KnnError("This zip is no k-NN Lab project. Upload the data file itself, or a saved project.")
    if msgspec.convert(description.pop("version"), int) > VERSION:
        raise KnnError(_NEWER)
    project = msgspec.convert(description, Project)
    if _has_unknown_names(description, msgspec.to_builtins(project)):
        raise KnnError(_NEWER)  # to pass over a setting would give other figures than were saved
    return project


def _has_unknown_names(stored: Any, understood: Any) -> bool:
    if isinstance(stored, dict):
        return any(name not in understood or _has_unknown_names(stored[name], understood[name]) for name in stored)
    return isinstance(stored, list) and any(map(_has_unknown_names, stored, understood))


def _filled(file: DataFile, archive: zipfile.ZipFile, member: str) -> DataFile:
    require_size(size := archive.getinfo(member).file_size, "Unpacked, the project's data")
    will_need(2 * size)
    return replace(file, content=_unpacked(archive, member))


def _unpacked(archive: zipfile.ZipFile, member: str) -> bytes:
    """No more than the size that the zip states. Only these two methods can be held to that."""
    entry = archive.getinfo(member)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    with archive.open(entry) as packed:
        return packed.read(entry.file_size + 1)
