"""A different model, which knows only the two axes of a view."""

from dataclasses import dataclass, replace

from knn_core.arrays import Floats, Ints
from knn_core.lazy import cached_property
from knn_core.maps.view import View
from knn_core.model import Model
from knn_core.spaces import Space
from knn_core.spaces.steps import Parts


@dataclass(frozen=True, eq=False, kw_only=True)
class _AxesSpace(Space):
    view: View

    @cached_property
    def parts(self) -> Parts:
        return self.view.flat_parts

    def points(self, X: Floats, rows: Ints | None = None) -> Floats:
        return self.view.flatten(self.view.place(X if rows is None else X[rows]))


def refitted(view: View) -> Model:
    model, spec = view.model, replace(view.model.spec, reduce="none", learn="none")
    space = _AxesSpace(spec, model.space.features, model.space.encoder, view=view)
    return Model(model.data, spec, model.rows, space, space.points(model.data.X[model.rows]))
