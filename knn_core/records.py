"""What every result record shares."""

from abc import ABC, abstractmethod

import pandas as pd


class Record(ABC):
    @abstractmethod
    def to_frame(self) -> pd.DataFrame:
        """The table behind the result."""

    @abstractmethod
    def _summary(self) -> str: ...

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._summary()})"
