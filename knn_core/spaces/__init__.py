"""Where distance is measured."""

from knn_core.spaces.space import Space, fit_space

__all__ = ["Space", "fit_space"]
