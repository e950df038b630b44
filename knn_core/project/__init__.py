"""Project files: the data as uploaded and all that was decided about it, in one zip."""

from knn_core.project.archive import SUFFIX, is_project, open_project, save_project
from knn_core.project.record import Attempt, DataFile, Project

__all__ = ["SUFFIX", "Attempt", "DataFile", "Project", "is_project", "open_project", "save_project"]
