"""What resolving or running a scene gives."""

from __future__ import annotations

import copy
import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import Floats, PathLike, file_name, has_ending
from ._exact import with_exact_numbers
from ._files import svg_of
from ._scene import Scene

_MEANS = ("pressure", "compressibility", "mean_free_time", "wall_pressure", "mean_temperature")
_MEASURED = ("temperature", "rotational_temperature", "packing", *_MEANS, *(f"{mean}_error" for mean in _MEANS))


@dataclass(frozen=True)
class Note:
    """Something that was not routine, such as "locked" or "collapse": how often, and the energy that it cost.

    Attributes:
        bodies: Of the "crowd" note: the names of the first 20 bodies that were stepped.
        body_count: Of the "crowd" note: the count of all the bodies that were stepped.
    """

    code: str
    text: str
    count: int
    energy: float
    bodies: tuple[str, ...] = ()
    body_count: int = 0


def note_from(fields: dict[str, Any]) -> Note:
    bodies = tuple(fields.get("bodies", ()))
    return Note(fields["code"], fields["text"], fields["count"], fields["energy"], bodies, fields.get("body_count", 0))


class Change(NamedTuple):
    """A total over the bodies that are not fixed, at the start and at the end."""

    before: Any
    after: Any


class _Record(NamedTuple):
    """The form in which a result is pickled, and in which an exact one comes."""

    json: str
    scene: str
    table: str
    velocities_before: Floats


def measurements_in(data: dict[str, Any]) -> dict[str, float | None]:
    return {key: None if data[key] is None else float(data[key]) for key in _MEASURED if key in data}


def pressure_tensor_in(data: dict[str, Any]) -> Floats | None:
    rows = data.get("pressure_tensor")
    return None if rows is None else np.array(rows, dtype=float)


def notes_in(data: dict[str, Any]) -> list[Note]:
    return [note_from(note) for note in data["notes"]]


class Result:
    """The state after an impact or a run, which never changes.

    Arrays have a row for each body, and hold fractions if the result is exact. `result[key]` is that part of the
    command line's JSON, and `print` gives its table.

    Results come from `resolve`, `compare` and `World.result`. Do not call the constructor.
    """

    def __init__(self, json_text: str, scene_text: str, table: str, velocities_before: ArrayLike) -> None:
        self._native: _core.Result | None = None
        self._stored = _Record(json_text, scene_text, table, np.asarray(velocities_before, dtype=float))

    @classmethod
    def _of(cls, native: _core.Result) -> Result:
        result = cls.__new__(cls)
        result._native = native
        return result

    @cached_property
    def _stored(self) -> _Record:
        """Its text, which is made only when something needs it."""
        assert self._native is not None
        return _Record(*self._native.record())

    @cached_property
    def _data(self) -> dict[str, Any]:
        data: dict[str, Any] = json.loads(self._stored.json)
        for timing in ("cpu_seconds", "collisions_per_second"):
            data.pop(timing, None)
        return with_exact_numbers(data) if isinstance(data["time"], str) else data

    @cached_property
    def _summary(self) -> dict[str, Any]:
        return self._native.summary() if self._native else self._data

    def _array(self, values: Any) -> Any:
        array = np.array(values, dtype=float if isinstance(self.time, float) else object)
        return array.item() if array.ndim == 0 else array

    def _column(self, key: str) -> NDArray[Any]:
        flat = self.dimension == 2
        if key == ("orientation" if flat else "angle"):
            raise AttributeError("bodies have angles in 2D, and orientations in 3D.")
        row = () if flat and key in ("angle", "spin") else (4 if key == "orientation" else self.dimension,)
        column: NDArray[Any] = (
            self._native.column(key) if self._native else self._array([body[key] for body in self._data["bodies"]])
        )
        return column.reshape(-1, *row)

    def _change(self, key: str) -> Change:
        return Change(self._array(self._summary[key]["before"]), self._array(self._summary[key]["after"]))

    @property
    def law(self) -> str:
        return str(self._summary["law"])

    @property
    def time(self) -> Any:
        """The time on the clock: a float, or an exact number if the result is exact."""
        time = self._summary["time"]
        return float(time) if isinstance(time, int) else time

    @property
    def dimension(self) -> int:
        return len(self._summary["momentum"]["after"])

    @property
    def collisions(self) -> int:
        """The number of times that a contact took an impulse."""
        return int(self._summary["collisions"])

    @property
    def names(self) -> list[str]:
        return self._native.names() if self._native else [body["name"] for body in self._data["bodies"]]

    @property
    def positions(self) -> NDArray[Any]:
        """Of the centres of mass."""
        return self._column("position")

    @property
    def velocities(self) -> NDArray[Any]:
        return self._column("velocity")

    @property
    def spins(self) -> NDArray[Any]:
        """A number for each body in 2D, and a vector in 3D."""
        return self._column("spin")

    @property
    def angles(self) -> NDArray[Any]:
        """In 2D."""
        return self._column("angle")

    @property
    def orientations(self) -> NDArray[Any]:
        """In 3D, as quaternions (w, x, y, z)."""
        return self._column("orientation")

    @property
    def contacts(self) -> list[dict[str, Any]]:
        """The impact's, or after a run the lasting ones: each with `bodies`, `point`, `normal`, `impulse` and more."""
        return list(self["contacts"])

    @property
    def joints(self) -> list[dict[str, Any]]:
        """After a run: each with its `force` and `torque`, and if it allows one motion its `position` and `speed`."""
        return list(self._data.get("joints", []))

    @property
    def energy(self) -> Change:
        """Kinetic, gravity's, springs' and soft contacts'."""
        return self._change("energy")

    @property
    def momentum(self) -> Change:
        return self._change("momentum")

    @property
    def angular_momentum(self) -> Change:
        """About the origin. It is a number in 2D."""
        return self._change("angular_momentum")

    @property
    def residual(self) -> float:
        """The solver's worst violation, as a share of the fastest starting approach."""
        return float(self._summary["residual"])

    @property
    def notes(self) -> list[Note]:
        """What was not routine."""
        return notes_in(self._summary)

    @property
    def measurements(self) -> dict[str, float | None]:
        """As `World.measurements`. Empty for one impact."""
        return measurements_in(self._summary)

    @property
    def pressure_tensor(self) -> Floats | None:
        """As `World.pressure_tensor`."""
        return pressure_tensor_in(self._summary)

    @property
    def scene(self) -> Scene:
        """The final state, which can be edited, resolved or run."""
        return Scene(json.loads(self._stored.scene))

    def to_dict(self) -> dict[str, Any]:
        """The command line's JSON result, without its timing."""
        return copy.deepcopy(self._data)

    def save(self, path: PathLike) -> None:
        """Writes the final state as .json, .csv, .xyz or .dump, or a picture as .svg."""
        if has_ending(path, ".json"):
            self.scene.save(path)
        else:
            _core.save_result(file_name(path), self._drawable())

    def _drawable(self) -> tuple[_core.Source, Floats, Floats, int, float, float, bool]:
        padding = [0] * (3 - self.dimension)
        contacts = [[*contact["point"], *padding, contact["impulse"]] for contact in self._data["contacts"]]
        return (
            _core.Source(b"result", self._stored.scene),
            self._stored.velocities_before,
            np.array(contacts, dtype=float),
            self.collisions,
            float(self.energy.before),
            float(self.energy.after),
            self._was_run(),
        )

    def _was_run(self) -> bool:
        return '\n  "cpu_seconds":' in self._stored.json

    def _record(self) -> tuple[str, str, str, list[float]]:
        return *self._stored[:3], self._stored.velocities_before.tolist()

    def __reduce__(self) -> tuple[type[Result], tuple[str, str, str, list[float]]]:
        return Result, self._record()

    def __getitem__(self, key: str) -> Any:
        return copy.deepcopy(self._data[key])

    def __contains__(self, key: object) -> bool:
        return key in self._data

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self._stored[:2] == other._stored[:2]

    def __hash__(self) -> int:
        return hash(self._stored.json)

    def __str__(self) -> str:
        return "\n".join(line for line in self._stored.table.splitlines() if not line.startswith("CPU seconds"))

    def __repr__(self) -> str:
        return f"<carom.Result of {len(self.names)} bodies under {self.law}, after {self.collisions} collisions>"

    def _repr_svg_(self) -> str | None:
        return svg_of(lambda: _core.result_picture(self._drawable()), len(self.names))
