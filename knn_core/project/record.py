"""What a project holds. The names of these fields are the stored format: see docs/project-file.md."""

from dataclasses import dataclass, field
from typing import Literal

from knn_core.choices import Choices
from knn_core.data import ReadOptions, Table, read_table
from knn_core.loading import Dataset, build_dataset, sample_table
from knn_core.loading.simulation import Simulation, simulated_table
from knn_core.spec import ModelSpec
from knn_core.splits import SplitPlan


@dataclass(frozen=True)
class DataFile:
    """A file as it was uploaded: its name, its bytes, and what was said about how to read it."""

    name: str
    content: bytes = field(default=b"", repr=False)
    reading: ReadOptions = field(default_factory=ReadOptions)


@dataclass(frozen=True)
class Attempt:
    """A pinned set-up of one dataset. It holds no score, since the set-up gives that again.

    `reading` and `simulation` say which rows it was pinned on; None stands for the project's own.
    """

    name: str
    choices: Choices = field(default_factory=Choices)
    spec: ModelSpec = field(default_factory=ModelSpec)
    plan: SplitPlan = field(default_factory=SplitPlan)
    k: int = 5
    measure: str = "accuracy"
    reading: ReadOptions | None = None
    simulation: Simulation | None = None


@dataclass(frozen=True)
class Project:
    """A dataset with its set-up, as the app saves it.

    Attributes
    ----------
    file : DataFile
        The data. For a sample it has the sample's name and no content.
    origin : {"file", "sample", "sketch"}
    choices, spec, plan, k, measure
        The columns, the model, the split, the number of neighbours and the name of the score.
    revealed : bool
        Whether the test rows were on show.
    looks : int
        For how many set-ups they have been looked at.
    attempts : tuple of Attempt
    sketch : tuple of (x, y, class)
        The points on the sketchpad.
    new_rows : DataFile or None
        The file of rows to predict.
    view : dict
        What else the pages showed, under the names and values of a link.
    simulation : Simulation or None
        For a sample that is drawn from a known truth: how it is drawn.
    pairs : dict
        How the columns of `new_rows` were paired with the dataset's, as `read_new_rows` takes it.
    """

    file: DataFile
    origin: Literal["file", "sample", "sketch"] = "file"
    choices: Choices = field(default_factory=Choices)
    spec: ModelSpec = field(default_factory=ModelSpec)
    plan: SplitPlan = field(default_factory=SplitPlan)
    k: int = 5
    measure: str = "accuracy"
    revealed: bool = False
    looks: int = 0
    attempts: tuple[Attempt, ...] = ()
    sketch: tuple[tuple[float, float, str], ...] = ()
    new_rows: DataFile | None = None
    view: dict[str, list[str]] = field(default_factory=dict)
    simulation: Simulation | None = None
    pairs: dict[str, int | None] = field(default_factory=dict)

    def table(self, reading: ReadOptions | None = None) -> Table:
        """Read the data: as it was read when saved, or else by `reading`."""
        if self.simulation:
            return simulated_table(self.simulation)
        if self.origin == "sample":
            return sample_table(self.file.name)
        return read_table(self.file.content, reading or self.file.reading, name=self.file.name)

    def dataset(self) -> Dataset:
        """Read the data under the saved choices, ready for `sweep_k`, `evaluate` and the rest."""
        return build_dataset(self.table(), self.choices)
