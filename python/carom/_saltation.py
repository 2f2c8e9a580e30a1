"""The saltation matrix of an impact: its derivative, with what the change in its time adds."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Floats, floats, number, whole_number
from ._derivative import Derivative, derivative, impact_derivative
from ._matrices import impact
from ._matrix_problem import normals_and_tangents, vector_of
from ._resolve import resolve
from ._scene import SceneLike
from ._scene_state import SceneState


class Saltation(NamedTuple):
    """`matrix` takes a change of the state just before the impact to that just after, at the same time.

    The state is all the positions, and then all the velocities. It is not `smooth` where the outcome jumps or kinks, or
    where several contacts close at once.
    """

    matrix: Floats
    smooth: bool


def _closing(rows: Floats, speeds: Floats, contact: int | None) -> tuple[Floats, bool]:
    """How much sooner the impact comes for a change of each position, and whether that is in no doubt."""
    approaching = np.flatnonzero(speeds < 1e-9 * speeds.min(initial=0))
    if contact is not None:
        if whole_number("contact", contact) not in approaching:
            raise ValueError(f"contact is {contact}, but those that approach are {approaching.tolist()}.")
        approaching = np.array([contact], dtype=int)
    if not len(approaching):
        raise ValueError("no contact approaches, so there is no impact to have a saltation matrix.")
    leads = rows[approaching] / speeds[approaching, None]
    return leads[0], bool(np.abs(leads - leads[0]).max() <= 1e-9 * np.abs(leads).max())


def _accelerations(given: Any, size: int) -> Floats:
    pair = floats("accelerations", given)
    if pair.shape != (2, size) or not np.isfinite(pair).all():
        raise ValueError(f"accelerations has the shape {pair.shape}, but must be two rows of {size} finite numbers.")
    return pair


def _assembled(
    by_position: Floats, slopes: Derivative, flows: Floats, closing: tuple[Floats, bool], by_time: Floats | float = 0.0
) -> Saltation:
    """`flows` is the state's rate of change before and after."""
    size = len(by_position)
    lead, is_alone = closing
    reset = np.block([[np.eye(size), np.zeros((size, size))], [by_position, slopes.matrix]])
    jump = flows[1] - reset @ flows[0]
    jump[size:] -= by_time
    reset[:, :size] += np.outer(jump, lead)
    return Saltation(reset, slopes.smooth and is_alone)


def _central(motion_at: Callable[[float], Floats], step: float) -> Floats:
    return (motion_at(step) - motion_at(-step)) / (2 * step)


def saltation(
    scene: SceneLike,
    law: str | None = None,
    *,
    contact: int | None = None,
    accelerations: ArrayLike | None = None,
    **changes: Any,
) -> Saltation:
    """The saltation matrix of the impact that `resolve` gives.

    Positions go as velocities do: by moving body, its place and then its turn.

    Args:
        scene: At the instant of the impact.
        law: Any but `spring` and `hertz`.
        contact: The index of the one whose closing sets the time, if several approach.
        accelerations: A row for just before the impact and one for just after, in the order of the velocities. Without
            them, they are those of a run.
        changes: Top-level keys in place of the scene's.
    """
    state = SceneState.of(scene, {"law": law, **changes})
    slopes = derivative(state.scene)
    result = resolve(state.scene)
    after = SceneState(result.scene)
    speeds = np.array([each["before"] for each in result.contacts], dtype=float)
    closing = _closing(state.rows_of(result.contacts), speeds, contact)
    size = len(slopes.matrix)
    if accelerations is None:
        accelerations = [state.acceleration_before(), after.acceleration()]
    flows = np.hstack([[state.motion(), after.motion()], _accelerations(accelerations, size)])

    def motion_after(moved: SceneState) -> Floats:
        nearby = resolve(moved.scene)
        if [each["bodies"] for each in nearby.contacts] != [each["bodies"] for each in result.contacts]:
            raise ValueError("other bodies all but touch, so the impact has no one saltation matrix. Move them apart.")
        return SceneState(nearby.scene).motion()

    def by_coordinate(index: int) -> Floats:
        return _central(lambda amount: motion_after(state.moved(index, amount)), state.small_step(index))

    by_position = np.column_stack([by_coordinate(index) for index in range(size)])
    by_time = _central(lambda amount: motion_after(state.with_walls_moved(amount)), state.short_time())
    return _assembled(by_position, slopes, flows, closing, by_time)


def impact_saltation(
    mass: Any,
    jacobian: Any,
    velocity: ArrayLike,
    restitution: ArrayLike = 1.0,
    law: str = "cascade",
    *,
    accelerations: ArrayLike,
    position: ArrayLike | None = None,
    contact: int | None = None,
    step: float = 1e-6,
    **more: Any,
) -> Saltation:
    """As `saltation`, on the arguments of `impact`, in coordinates whose rates are the velocities.

    Any of those arguments may be a function of the `position`. Its part of the derivative is then found by central
    differences, with this `step` in each coordinate.
    """
    speeds = vector_of("velocity", velocity)
    size = len(speeds)
    given = {"mass": mass, "jacobian": jacobian, "restitution": restitution, **more}
    varies = any(callable(value) for value in given.values())
    if varies and position is None:
        raise ValueError("an argument is a function of the position, so give the position.")
    place = np.zeros(size) if position is None else vector_of("position", position)
    if len(place) != size:
        raise ValueError(f"position has {len(place)} coordinates, but there are {size} velocities.")

    def arguments_at(where: Floats) -> dict[str, Any]:
        at = {key: value(where.copy()) if callable(value) else value for key, value in given.items()}
        return at | {"velocity": speeds, "law": law}

    def by_coordinate(direction: Floats) -> Floats:
        width = number("step", step, 1e-12 * np.abs(place).max(), above=True)
        return _central(lambda amount: impact(**arguments_at(place + amount * direction)).velocity, width)

    here = arguments_at(place)
    slopes = impact_derivative(**here)
    normals, _ = normals_and_tangents(here["jacobian"], ())
    rows = (normals if isinstance(normals, np.ndarray) else normals.toarray()).reshape(-1, size)
    closing = _closing(rows, rows @ speeds + vector_of("wall_speed", here.get("wall_speed", 0.0), len(rows)), contact)
    by_position = np.column_stack([by_coordinate(unit) for unit in np.eye(size)]) if varies else np.zeros((size, size))
    flows = np.hstack([[speeds, impact(**here).velocity], _accelerations(accelerations, size)])
    return _assembled(by_position, slopes, flows, closing)
