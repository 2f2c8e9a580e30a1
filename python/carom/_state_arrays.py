"""A world's state as arrays that can be changed in place."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import Floats, floats


class StateArrays:
    """The engine holds no such arrays. So each one that is lent is kept with a copy, and what differs is written back
    before the world is next used."""

    def __init__(self, core: _core.World) -> None:
        self.core = core
        self.dimension = core.dimension()
        self._lent: dict[str, tuple[Floats, bytes]] = {}

    def synced(self) -> _core.World:
        """For reading."""
        if self._lent and (changed := self._changed()):
            lent = self._lent
            self._write(changed)
            # They stay lent, or `world.velocities[:] -= world.momentum` would change an array that is let go.
            for name, (values, _) in lent.items():
                values[...] = self.core.array(name).reshape(values.shape)
                self._lent[name] = values, values.tobytes()
        return self.core

    def moving(self) -> _core.World:
        """For changing."""
        if self._lent:
            if changed := self._changed():
                self._write(changed)
            self.detach()
        return self.core

    def detach(self) -> None:
        self._lent = {}

    def row_shape(self, name: str) -> tuple[int, ...]:
        if name == ("orientations" if self.dimension == 2 else "angles"):
            raise AttributeError("bodies have angles in 2D, and orientations in 3D.")
        if self.dimension == 2 and name in ("spins", "angles"):
            return ()
        return (4 if name == "orientations" else self.dimension,)

    def get(self, name: str) -> Floats:
        lent = self._lent.get(name)
        if lent is None:
            row = self.row_shape(name)
            values = self.core.array(name).reshape(-1, *row)
            lent = self._lent[name] = values, values.tobytes()
        return lent[0]

    def constant(self, name: str) -> Floats:
        values = self.core.array(name)
        values.flags.writeable = False
        return values

    def set(self, name: str, values: ArrayLike) -> None:
        given = self._rows(name, values, self.core.body_count())
        self._lent.pop(name, None)
        self._write([*self._changed(), (name, given)])

    def set_rows(self, rows: list[int], arrays: Mapping[str, ArrayLike]) -> None:
        """A position puts back a body that a pocket took."""
        given = [(name, self._rows(name, values, len(rows))) for name, values in arrays.items()]
        self.moving().set_rows(rows, given, "positions" in arrays)

    def _rows(self, name: str, values: ArrayLike, count: int) -> Floats:
        shape, given = (count, *self.row_shape(name)), floats(name, values)
        if given.shape not in (shape, shape[1:], ()):
            raise ValueError(f"{name} has the shape {given.shape}, but must have {shape}.")
        rows = np.empty(shape)
        rows[...] = given
        return rows

    def _changed(self) -> list[tuple[str, Floats]]:
        return [(name, lent) for name, (lent, first) in list(self._lent.items()) if lent.tobytes() != first]

    def _write(self, arrays: list[tuple[str, Floats]]) -> None:
        self.core.catch_up()  # Ctrl-C must not lose the change
        # First, so that a change that is refused is also forgotten.
        self.detach()
        self.core.set_arrays(arrays)
