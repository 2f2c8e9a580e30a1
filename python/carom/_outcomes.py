"""Every outcome that an impact can have, when its contacts' vanishing gaps are not known."""

import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import Floats, PathLike, file_name, has_ending, whole_number
from ._matrix_problem import problem_of
from ._result import Note, notes_in
from ._scene import Scene, SceneLike, source_of


@dataclass(frozen=True, eq=False, repr=False)
class ImpactOutcomes:
    """What `impact_outcomes` gives. Each array has a row for each distinct outcome, by falling share.

    Attributes:
        shares: Of all the ways to draw each gap evenly from (0, 1].
        energies: After the impact.
        gaps: One for each contact, which give that outcome.
        velocities: After the impact.
        notes: For each outcome, what was not routine.
        complete: All were found, and their shares are exact. If not, they are those of a sample.
        samples: The impacts that were followed.
    """

    shares: Floats
    energies: Floats
    gaps: Floats
    velocities: Floats
    notes: list[list[Note]]
    complete: bool
    samples: int

    @property
    def unique(self) -> bool:
        """Whether only one outcome was found."""
        return len(self) == 1

    @property
    def min(self) -> Floats:
        """The least of each velocity component."""
        least: Floats = self.velocities.min(axis=0)
        return least

    @property
    def max(self) -> Floats:
        """The greatest of each velocity component."""
        greatest: Floats = self.velocities.max(axis=0)
        return greatest

    def __len__(self) -> int:
        return len(self.shares)

    def __repr__(self) -> str:
        found = "all that there are" if self.complete else f"in {self.samples} samples"
        return f"<carom.{type(self).__name__}: {len(self)}, {found}>"


@dataclass(frozen=True, eq=False, repr=False)
class Outcomes(ImpactOutcomes):
    """What `outcomes` gives: as `ImpactOutcomes`, with a row of `velocities` for each body. `print` gives a table.

    Attributes:
        spins: By outcome and body.
        names: Of the bodies.
        range: By name, the `min` and `max` of each velocity component, and `min_spin` and `max_spin`.
        contacts: The `bodies`, `point` and `normal` of each, in the order of the gaps.
        scene: Just before the impact.
    """

    spins: Floats
    names: list[str]
    range: dict[str, dict[str, Any]]
    contacts: list[dict[str, Any]]
    scene: Scene
    _table: str = field(default="")

    def save(self, path: PathLike) -> None:
        """Writes an .svg picture of each body's cloud of velocities, with the answers of the laws."""
        if not has_ending(path, ".svg"):
            raise ValueError("outcomes can be drawn, but have no single state to save. Name an .svg file.")
        _core.save_text(file_name(path), self._repr_svg_())

    def __str__(self) -> str:
        return self._table.rstrip()

    def _repr_svg_(self) -> str:
        count, bodies, dimension = self.velocities.shape
        motions = np.zeros((count, bodies, 6))
        motions[..., :dimension] = self.velocities
        motions[..., 5 if dimension == 2 else slice(3, 6)] = self.spins
        with_range = np.concatenate([[motions.min(axis=0), motions.max(axis=0)], motions])
        return _core.outcomes_picture(source_of(self.scene), self.shares, with_range, self.complete, self.samples)


def _counts(samples: int, threads: int) -> tuple[int, int]:
    return whole_number("samples", samples, 1), min(whole_number("threads", threads), 2**30)


def outcomes(scene: SceneLike, samples: int = 1000, *, threads: int = 1, **changes: Any) -> Outcomes:
    """Gives each contact of the scene's first impact a vanishing gap of its own, and follows the law `cascade`.

    >>> outcomes("one-hits-two-side-by-side").shares
    array([0.5, 0.5])

    Args:
        scene: If nothing approaches yet, it is run to its first impact.
        samples: They are drawn by the scene's `seed`, where there are too many outcomes to find them all.
        threads: Or 0 for all cores. No result depends on it.
        changes: Top-level keys in place of the scene's.
    """
    text, table, before = _core.outcomes(source_of(scene, changes), *_counts(samples, threads))
    found = json.loads(text)

    def each(key: str) -> Floats:
        return np.array([outcome[key] for outcome in found["outcomes"]], dtype=float)

    def each_body(key: str) -> Floats:
        return np.array([[body[key] for body in outcome["bodies"]] for outcome in found["outcomes"]], dtype=float)

    notes = [notes_in(found) + notes_in(outcome) for outcome in found["outcomes"]]
    return Outcomes(
        shares=each("share"),
        energies=each("energy"),
        gaps=each("gaps"),
        velocities=each_body("velocity"),
        notes=notes,
        complete=found["complete"],
        samples=found["samples"],
        spins=each_body("spin"),
        names=list(found["range"]),
        range=found["range"],
        contacts=found["contacts"],
        scene=Scene(json.loads(before)),
        _table=table,
    )


def impact_outcomes(
    mass: Any,
    jacobian: Any,
    velocity: ArrayLike,
    restitution: ArrayLike = 1.0,
    *,
    samples: int = 1000,
    threads: int = 1,
    **more: Any,
) -> ImpactOutcomes:
    """As `outcomes`, on bare matrices. `more` are the keywords of `impact`, such as `joints`, `friction` and `seed`."""
    problem = problem_of(mass, jacobian, velocity, restitution, "cascade", more)
    found, complete, followed = _core.impact_outcomes(*problem, *_counts(samples, threads))
    shares, energies, gaps, velocities, notes = zip(*found, strict=True)
    noted = [[Note(*note) for note in each] for each in notes]
    return ImpactOutcomes(
        np.array(shares), np.array(energies), np.array(gaps), np.array(velocities), noted, complete, followed
    )
