"""A world's state as arrays that can be changed in place."""

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import Floats, floats


class StateArrays:
    """The engine holds no such arrays. So each one that is lent is kept with a copy, and what differs is written back
    before the world is next used."""

    def __init__(self, core: _core.World) -> None:
        self._core = core
        self._lent: dict[str, tuple[Floats, Floats]] = {}

    def _shape(self, name: str) -> tuple[int, ...]:
        dimension, count = self._core.dimension(), self._core.body_count()
        if name == ("orientations" if dimension == 2 else "angles"):
            raise AttributeError("bodies have angles in 2D, and orientations in 3D.")
        if dimension == 2 and name in ("spins", "angles"):
            return (count,)
        return count, 4 if name == "orientations" else dimension

    def get(self, name: str) -> Floats:
        lent = self._lent.get(name)
        if lent is None:
            shape = self._shape(name)
            values = self._core.array(name).reshape(shape)
            lent = self._lent[name] = values, values.copy()
        return lent[0]

    def constant(self, name: str) -> Floats:
        values = self._core.array(name)
        values.flags.writeable = False
        return values

    def set(self, name: str, values: ArrayLike) -> None:
        shape, given = self._shape(name), floats(name, values)
        if given.shape not in (shape, shape[1:], ()):
            raise ValueError(f"{name} has the shape {given.shape}, but must have {shape}.")
        self._lent.pop(name, None)
        self._write([*self._changed(), (name, np.array(np.broadcast_to(given, shape), order="C"))])

    def write_back(self) -> None:
        if changed := self._changed():
            self._write(changed)

    def detach(self) -> None:
        self._lent = {}

    def _changed(self) -> list[tuple[str, Floats]]:
        return [(name, lent) for name, (lent, first) in list(self._lent.items()) if not np.array_equal(lent, first)]

    def _write(self, arrays: list[tuple[str, Floats]]) -> None:
        self._core.catch_up()  # Ctrl-C must not lose the change
        # First, so that a change that is refused is also forgotten.
        self.detach()
        self._core.set_arrays(arrays)
