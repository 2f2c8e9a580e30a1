"""How the motion after an impact moves with its input."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from . import _core
from ._arguments import Floats
from ._matrix_problem import problem_of, triplets, vector_of
from ._scene import SceneLike, source_of


@dataclass(frozen=True, eq=False)
class Derivative:
    """Each matrix has a row for each component of the motion after: by moving body, its velocity and then its spin.

    Attributes:
        matrix: By the motion before.
        by_restitution: A column for each contact.
        by_mass: A column for each moving body, or for each change of a mass matrix.
        smooth: False where the outcome jumps or kinks. The matrices then hold only for changes that keep the
            law's steps.
        smooth_in_restitution: As `smooth`, if the restitutions change too.
    """

    matrix: Floats
    by_restitution: Floats
    by_mass: Floats
    smooth: bool
    smooth_in_restitution: bool


def _shaped(matrix: Floats, by_restitution: Floats, by_mass: Floats, rows: int, *smooth: bool) -> Derivative:
    def shaped(flat: Floats) -> Floats:
        return flat.reshape(rows, flat.size // max(rows, 1))

    return Derivative(shaped(matrix), shaped(by_restitution), shaped(by_mass), *smooth)


def derivative(scene: SceneLike, law: str | None = None, *, gaps: ArrayLike = (), **changes: Any) -> Derivative:
    """The derivative of what `resolve` gives with the same arguments, under any law but `spring` and `hertz`.

    >>> derivative("one-hits-one").matrix[::3, ::3]
    array([[0., 1.],
           [1., 0.]])
    """
    return _shaped(*_core.derivative(source_of(scene, {"law": law, **changes}), vector_of("gaps", gaps)))


def impact_derivative(
    mass: Any,
    jacobian: Any,
    velocity: ArrayLike,
    restitution: ArrayLike = 1.0,
    law: str = "cascade",
    *,
    mass_changes: Iterable[Any] = (),
    **more: Any,
) -> Derivative:
    """The derivative of the velocity that `impact` gives with the same arguments.

    Each of `mass_changes` is the symmetric derivative of the mass matrix by something, such as a link's mass. Without
    them, `by_mass` is by each entry of its diagonal.
    """
    arrays, settings = problem_of(mass, jacobian, velocity, restitution, law, more)
    if not isinstance(mass_changes, Iterable):
        raise ValueError(f"mass_changes is {mass_changes!r:.60}, but must be a list of matrices.")
    changes = [triplets("mass_changes", change, len(arrays[1][0]), square=True) for change in mass_changes]
    return _shaped(*_core.impact_derivative(arrays, settings, changes))
