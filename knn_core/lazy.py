"""A `cached_property` as Python has it from 3.12 on."""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property(functools.cached_property):
        """In 3.11 all instances share one lock, so one visitor's large data would keep all others waiting."""

        def __init__(self, function: Callable[..., object]) -> None:
            super().__init__(function)
            self.lock = nullcontext()
