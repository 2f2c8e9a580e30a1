"""A scene in time."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.lib.recfunctions import require_fields
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import Floats, PathLike, components, file_name, has_ending, in_space, number, whole_number
from ._cue import Cue, stroke_numbers
from ._files import svg_of
from ._gsd import writing_gsd
from ._ids import BodyId, JointId
from ._progress import Progress, reporting
from ._recording import NO_LIMIT, advance_a_moment, frame_times, play
from ._result import Note, Result, measurements_in, notes_in, pressure_tensor_in
from ._scene import Scene, SceneLike, source_of
from ._state_arrays import StateArrays
from ._tables import events_of, table_of

BodyLike: TypeAlias = int | str | BodyId
"""A body's index, name or id."""
JointLike: TypeAlias = int | str | JointId
"""A joint's index, name or id."""


class JointState(NamedTuple):
    """The angle or travel of a joint's first body against its second since the start, and the rate of that."""

    position: float
    speed: float


class World:
    """Moves a scene from impact to impact. The results do not depend on how the time is cut into calls.

    >>> world = World("gas")
    >>> world.advance(2)
    >>> world.velocities *= -1
    >>> world.positions[0]  # doctest: +ELLIPSIS
    array([...])

    `positions`, `velocities`, `spins`, `angles` and `orientations` can be assigned, or changed in place. Once the
    world has moved on or been assigned to, an array that was taken from it is a snapshot.

    A copy or a pickle goes on with the same bits. Long calls release the GIL, and after Ctrl-C the world can go on.

    Args:
        scene: A file, an example's name, a dict or a `Scene`. A checkpoint is resumed exactly, unless
            `law` or `changes` make it only a state to start a new world from, with new ids.
        law: One of `laws()`, in place of the scene's.
        events: Keep every collision in `events`.
        threads: As the attribute.
        changes: Top-level keys in place of the scene's, such as `restitution=0.9`.
    """

    __slots__ = ("__weakref__", "_arrays", "_core", "_events")

    def __init__(
        self, scene: SceneLike, law: str | None = None, *, events: bool = False, threads: int = 1, **changes: Any
    ) -> None:
        source = source_of(scene, {"law": law, **changes})
        if law is not None and source.is_checkpoint():
            source = source_of(Scene.load(scene), {"law": law})
        self._adopt(_core.World(source, bool(events)), bool(events))
        self.threads = threads

    def _adopt(self, core: _core.World, records_events: bool) -> None:
        self._core = core
        self._arrays = StateArrays(core)
        self._events = events_of(np.empty(0), core.dimension()) if records_events else None

    def advance(
        self,
        duration: float | None = None,
        *,
        collisions: int | None = None,
        output: PathLike | Sequence[PathLike] | None = None,
        every: float | None = None,
        progress: Progress = False,
    ) -> None:
        """Moves the clock on by `duration`, or to the impact that makes so many more `collisions` if that comes first.

        Args:
            output: Files for this stretch: frames as .csv, .xyz, .dump or .gsd, a film as .svg, or the end as .json.
            every: The time between their frames. Without it, they get only the last.
            progress: True for a bar, or a function that is told the share that is done.
        """
        if duration is None and collisions is None:
            raise ValueError("advance needs to know when to stop. Give a duration, or collisions.")
        end = math.inf if duration is None else self.time + number("duration", duration, 0)
        self._play(end, collisions, output, every, progress)

    def advance_to(
        self,
        time: float,
        *,
        collisions: int | None = None,
        output: PathLike | Sequence[PathLike] | None = None,
        every: float | None = None,
        progress: Progress = False,
    ) -> None:
        """As `advance`, but to a time on the clock."""
        self._play(number("time", time, self.time), collisions, output, every, progress)

    def advance_to_pressure(self, pressure: float, *, latest: float | None = None) -> bool:
        """Moves the clock on until PV / NkT has reached `pressure`, as it does when growing balls jam.

        The `measurements` are then of the last 16 collisions of each body. Returns False if the clock reaches the time
        `latest` first.
        """
        target = number("pressure", pressure, 1)
        end = math.inf if latest is None else number("latest", latest, self.time)
        while (limit := self._arrays.synced().end_of_pressure_window(target, latest is None)) is not None:
            self._play(end, limit - self.collisions, None, None, False)
            if self.collisions < limit:
                return False
        return True

    def _play(self, end: float, collisions: int | None, output: Any, every: float | None, progress: Progress) -> None:
        if collisions is None and output is None and every is None and not progress:
            span = end - self.time
            while not advance_a_moment(self._arrays, end, NO_LIMIT, span):
                pass
            return
        count = None if collisions is None else whole_number("collisions", collisions)
        step = None if every is None else number("every", every, 0, above=True)
        with reporting(progress) as report:
            play(self._arrays, end, count, report, output, step)

    def frames(self, duration: float, every: float) -> Iterator[float]:
        """Advances by `duration`, and stops to yield the time now and after each `every`."""
        end = self.time + number("duration", duration, 0)
        for time in frame_times(self.time, end, number("every", every, 0, above=True)):
            self.advance_to(time)
            yield time
        self.advance_to(end)

    def survey(
        self,
        duration: float,
        *,
        every: float | None = None,
        pair_range: float | None = None,
        profile_axis: str | None = None,
        profile_bins: int | None = None,
        output: PathLike | None = None,
        progress: Progress = False,
    ) -> dict[str, NDArray[np.void]]:
        """Restarts the averages, advances by `duration`, and returns series as structured arrays.

        They are "temperature", "pressure", "speeds", "density_profile", "velocity_profile" and "temperature_profile".
        Without shear there are also "pair_correlation", "msd" and, in 2D, "psi6".

        Args:
            every: The time between samples. Without it, they thin out as the run goes on.
            pair_range: How far g(r) reaches.
            profile_axis: "x", "y" or "z". Without it, that of gravity, or else y.
            profile_bins: The count of the profiles' slabs. Without it, each is about a body thick.
            output: A folder for the series as CSV and SVG, which is written after Ctrl-C too.
        """
        end = self.time + number("duration", duration, 0)
        folder = None if output is None else file_name(output)
        if profile_axis not in (None, "x", "y", "z"):
            raise ValueError(f'profile_axis is {profile_axis!r:.60}, but must be "x", "y" or "z".')
        self._arrays.synced().start_survey(
            None if every is None else number("every", every, 0, above=True),
            None if pair_range is None else number("pair_range", pair_range, 0, above=True),
            None if profile_axis is None else "xyz".index(profile_axis),
            None if profile_bins is None else min(whole_number("profile_bins", profile_bins), 2**31 - 1),
            folder,
        )
        try:
            self.advance_to(end, progress=progress)
        finally:
            series = self._core.finish_survey(folder)
        return {name: table_of(columns) for name, columns in series.items()}

    def restart_averages(self) -> None:
        """Starts the `measurements` afresh, as after a warm-up."""
        self._arrays.synced().restart_averages()

    def add_body(self, **keys: Any) -> int:
        """Adds a body with the keys of a scene file, and returns its index."""
        return self._arrays.moving().add_body(source_of({"dimension": self.dimension, "bodies": [keys]}))

    def remove_body(self, body: BodyLike) -> None:
        """Removes a body with its joints and springs. Later bodies move down an index, and keep their names and ids."""
        self._arrays.moving().remove_body(self._body_index(body))

    def set_state(
        self,
        body: BodyLike | Sequence[BodyLike],
        *,
        position: ArrayLike | None = None,
        velocity: ArrayLike | None = None,
        spin: ArrayLike | None = None,
        angle: ArrayLike | None = None,
        orientation: ArrayLike | None = None,
    ) -> None:
        """Places or re-aims a body, and keeps what is not given. A position puts back a body that a pocket took.

        Give a list of bodies, and a row for each, to move an assembly whose joints hold in the new pose.
        """
        bodies: Any = body if isinstance(body, list | tuple | range | np.ndarray) else [body]
        rows = [self._body_index(each) for each in bodies]
        given = {
            "positions": position,
            "velocities": velocity,
            "spins": spin,
            "angles": angle,
            "orientations": orientation,
        }
        if given["orientations" if self.dimension == 2 else "angles"] is not None:
            raise ValueError("a body has an angle in 2D, and an orientation in 3D.")
        self._arrays.set_rows(rows, {name: values for name, values in given.items() if values is not None})

    def set_force(self, body: BodyLike, force: ArrayLike, torque: ArrayLike = 0) -> None:
        """A force at the centre of mass and a torque, which is a number in 2D. They act until set again."""
        push, turn = in_space("force", force, self.dimension), components("torque", torque)
        flat = self.dimension == 2
        if not isinstance(turn, list) and (flat or turn == 0):
            axial = [0, 0, turn]
        elif isinstance(turn, list) and (not any(turn) or (not flat and len(turn) == 3)):
            axial = turn if any(turn) else [0, 0, 0]
        else:
            raise ValueError("torque must be a number in 2D, and have 3 components in 3D.")
        self._arrays.moving().set_force(self._body_index(body), push, axial)

    def set_force_at(self, body: BodyLike, force: ArrayLike, point: ArrayLike) -> None:
        """As `set_force`, with the torque that the force has now at this point of the world."""
        push, place = in_space("force", force, self.dimension), in_space("point", point, self.dimension)
        self._arrays.moving().set_force_at(self._body_index(body), push, place)

    def set_drag(self, body: BodyLike, linear: float = 0, angular: float = 0) -> None:
        """Rates: left alone, its velocity and its angular momentum fall as exp(-rate * time)."""
        rates = number("linear", linear, 0), number("angular", angular, 0)
        self._arrays.moving().set_drag(self._body_index(body), *rates)

    def apply_impulse(self, body: BodyLike, impulse: ArrayLike, point: ArrayLike) -> None:
        """Changes its velocity and spin at once. Its joints and contacts answer at the next advance."""
        blow, place = in_space("impulse", impulse, self.dimension), in_space("point", point, self.dimension)
        self._arrays.moving().apply_impulse(self._body_index(body), blow, place)

    def add_joint(self, kind: str, *bodies: BodyLike, **keys: Any) -> int:
        """As `Scene.add_joint`, with the bodies where they are now. Returns its index."""
        ends = [self._body_index(body) for body in bodies]
        stand_ins = Scene(dimension=self.dimension, bodies=[{"radius": 1} for _ in ends])
        stand_ins.add_joint(kind, *range(len(ends)), **keys)
        return self._arrays.moving().add_joint(source_of(stand_ins), ends)

    def remove_joint(self, joint: JointLike) -> None:
        """Later joints move down by one index, and keep their names and ids."""
        self._arrays.moving().remove_joint(self._joint_index(joint))

    def joint_state(self, joint: JointLike) -> JointState:
        """Of a pin in 2D, a hinge or a slider. The forces in joints are in `result`."""
        return JointState(*self._arrays.synced().joint_state(self._joint_index(joint)))

    def set_motor(self, joint: JointLike, speed: float, max_force: float) -> None:
        """Holds a joint at `speed` with a force or torque of at most `max_force`. With 0, the motor is off."""
        values = number("speed", speed, -math.inf), number("max_force", max_force, 0)
        self._arrays.moving().set_motor(self._joint_index(joint), *values)

    def set_joint_force(self, joint: JointLike, force: float) -> None:
        """A steady torque, or force along a slider, in place of its motor."""
        self._arrays.moving().set_joint_force(self._joint_index(joint), number("force", force, -math.inf))

    def _body_index(self, body: BodyLike | JointId) -> int:
        if isinstance(body, JointId):
            raise ValueError(f"{body} names a joint, and not a body.")
        return self.index(body)

    def _joint_index(self, joint: JointLike) -> int:
        if isinstance(joint, JointId):
            return self.index(joint)
        count = self._core.joint_count()
        if isinstance(joint, int | np.integer) and not isinstance(joint, bool) and -count <= joint < count:
            return int(joint) % count
        if isinstance(joint, str) and joint.isprintable() and (found := self._core.find_joint_name(joint)) is not None:
            return found
        raise ValueError(f"there is no joint {joint!r:.60}. Give a name, or an index below {count}.")

    def strike(
        self,
        ball: BodyLike,
        speed: float,
        aim: ArrayLike = 0,
        *,
        side: float = 0,
        height: float = 0,
        elevation: float = 0,
        pinned: bool = False,
        cloth_friction: float = _core.usual_cloth_friction,
        cue: Cue | None = None,
    ) -> None:
        """Gives a ball the velocity and spin that a cue would give it at rest. A miscue is a `ValueError`.

        Args:
            speed: Of the cue, as it meets the ball.
            aim: Where the cue points, seen from above: a direction, or an angle in radians from x towards y.
            side: How far the tip touches to the right of the centre, seen along the cue, as a share of the radius.
            height: The same, above the centre.
            elevation: Of the butt above the level, in radians. Up is against gravity, or else z.
            pinned: The cue follows through and pins the ball to the table, as in a massé, so that it does not jump.
            cloth_friction: Between a pinned ball and the table, while the tip pushes.
        """
        stroke = stroke_numbers(speed, aim, side, height, elevation, pinned, cloth_friction, cue)
        _core.strike_in_world(self._arrays.moving(), self._body_index(ball), stroke)

    def index(self, body: BodyLike | JointId) -> int:
        """The row of a body by its name or id, or a joint's place. An index is checked, and may count from the end."""
        count = self._core.body_count()
        if isinstance(body, int | np.integer) and not isinstance(body, bool) and -count <= body < count:
            return int(body) % count
        if (found := self._find(body)) is not None:
            return found
        if isinstance(body, BodyId | JointId):
            raise ValueError(f"nothing has the id {body}. It was removed, or is of another world.")
        raise ValueError(f"there is no body {body!r:.60}. Give a name, or an index below {count}.")

    def _find(self, what: object) -> int | None:
        try:
            if isinstance(what, BodyId | JointId):
                find = self._core.find_body if isinstance(what, BodyId) else self._core.find_joint
                return find((what.index, what.generation))
            return self._core.find_name(what) if isinstance(what, str) else None
        except TypeError:  # nothing could have such a name or id
            return None

    def __contains__(self, what: str | BodyId | JointId) -> bool:
        return self._find(what) is not None

    def body_id(self, body: BodyLike) -> BodyId:
        """It names the body for as long as that is in the world, while its index may move down."""
        return BodyId(*self._core.body_id(self._body_index(body)))

    def joint_id(self, joint: JointLike) -> JointId:
        """It names the joint for as long as that is in the world, while its index may move down."""
        return JointId(*self._core.joint_id(self._joint_index(joint)))

    @property
    def threads(self) -> int:
        """Bodies that are apart advance on up to so many. No result depends on it. Assign 0 for all cores."""
        return self._core.threads()

    @threads.setter
    def threads(self, count: int) -> None:
        self._core.set_threads(min(whole_number("threads", count), 2**31 - 1))

    @property
    def time(self) -> float:
        return self._core.time()

    @property
    def collisions(self) -> int:
        """The number of times so far that a contact took an impulse."""
        return self._core.collisions()

    @property
    def dimension(self) -> int:
        return self._arrays.dimension

    @property
    def names(self) -> list[str]:
        """Of the bodies, in the order of the rows."""
        return self._core.names()

    @property
    def positions(self) -> Floats:
        """Of the centres of mass, wrapped into a periodic domain. Joints must hold in any that are assigned."""
        return self._arrays.get("positions")

    @positions.setter
    def positions(self, values: ArrayLike) -> None:
        self._arrays.set("positions", values)

    @property
    def velocities(self) -> Floats:
        """A row for each body."""
        return self._arrays.get("velocities")

    @velocities.setter
    def velocities(self, values: ArrayLike) -> None:
        self._arrays.set("velocities", values)

    @property
    def spins(self) -> Floats:
        """A number for each body in 2D, and a vector in 3D."""
        return self._arrays.get("spins")

    @spins.setter
    def spins(self, values: ArrayLike) -> None:
        self._arrays.set("spins", values)

    @property
    def angles(self) -> Floats:
        """In 2D."""
        return self._arrays.get("angles")

    @angles.setter
    def angles(self, values: ArrayLike) -> None:
        self._arrays.set("angles", values)

    @property
    def orientations(self) -> Floats:
        """In 3D, as quaternions (w, x, y, z)."""
        return self._arrays.get("orientations")

    @orientations.setter
    def orientations(self, values: ArrayLike) -> None:
        self._arrays.set("orientations", values)

    @property
    def radii(self) -> Floats:
        """Zero for what is no ball."""
        return self._arrays.constant("radii")

    @property
    def masses(self) -> Floats:
        """Infinite for what is fixed."""
        return self._arrays.constant("masses")

    @property
    def removed(self) -> NDArray[np.bool_]:
        """Whether a pocket took each body. `set_state` puts one back."""
        taken = self._core.array("removed").astype(bool)
        taken.flags.writeable = False
        return taken

    @property
    def domain(self) -> dict[str, Any] | None:
        """As in a scene file: `min`, `max` and `periodic`."""
        domain: dict[str, Any] | None = json.loads(self._core.domain()).get("domain")
        return domain

    @property
    def energy(self) -> float:
        """Kinetic, gravity's, springs' and soft contacts'."""
        return float(self._summary()["energy"]["after"])

    @property
    def momentum(self) -> Floats:
        """Of the bodies that are not fixed."""
        return np.array(self._summary()["momentum"]["after"], dtype=float)

    @property
    def notes(self) -> list[Note]:
        """What was not routine so far."""
        return notes_in(self._summary())

    @property
    def measurements(self) -> dict[str, float | None]:
        """The `temperature`, `rotational_temperature` and `packing` now, and means since the averages started.

        The means are `pressure`, `wall_pressure`, `compressibility`, `mean_free_time` and `mean_temperature`. Each has
        its standard error, as in `pressure_error`. What is not known yet is None. It is empty without a domain.
        """
        return measurements_in(self._summary())

    @property
    def pressure_tensor(self) -> Floats | None:
        """The mean since the averages started, or among lasting contacts its value now. None until it is known."""
        return pressure_tensor_in(self._summary())

    @property
    def contact_count(self) -> int:
        """Of the lasting contacts, which `result` lists."""
        return int(self._summary()["contact_count"])

    def _summary(self) -> dict[str, Any]:
        return self._arrays.synced().summary()

    @property
    def events(self) -> NDArray[np.void]:
        """A row for each contact that has taken an impulse, for each body that a pocket took, and for each passage.

        The fields are `time`, `a`, `b`, `point`, `normal` (from a to b), `impulse`, the separation speeds `before`
        and `after`, `friction_impulse` (on b), `pocket`, and `enter` and `leave`, where one of the two is a sensor.
        `a` and `b` are indices as they were then. The domain's walls follow the bodies, as x-min, x-max, y-min and so
        on, and the ground is -1. `del world.events` empties it.
        """
        if self._events is None:
            raise ValueError("this world keeps no events. Make it with World(scene, events=True).")
        fresh = self._core.take_events()
        if fresh.size:
            self._events = np.concatenate([self._events, events_of(fresh, self.dimension)])
        return self._events

    @events.deleter
    def events(self) -> None:
        self._events = self.events[:0].copy()

    def result(self) -> Result:
        """The present state, with the lasting contacts, totals and measurements so far."""
        return Result._of(self._arrays.synced().result())

    def save(self, path: PathLike) -> None:
        """Writes a .checkpoint, which resumes exactly, or the state as .json, .csv, .xyz, .dump, .gsd or .svg."""
        if has_ending(path, ".gsd"):
            with writing_gsd(path, self._arrays.synced()) as write:
                write()
        else:
            self._arrays.synced().save(file_name(path), has_ending(path, ".checkpoint"))

    def save_force_chains(self, path: PathLike) -> None:
        """Draws the lasting contacts as an .svg picture, each with a line as thick as its force."""
        if not has_ending(path, ".svg"):
            raise ValueError("the force chains are a picture. Give a name that ends in .svg.")
        self._arrays.synced().save_force_chains(file_name(path))

    def copy(self) -> World:
        """It goes on exactly as this world would, and apart from it."""
        twin = object.__new__(type(self))
        twin._adopt(self._arrays.synced().copy(), False)
        twin._events = None if self._events is None else self.events.copy()
        return twin

    def __copy__(self) -> World:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> World:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        return {
            "checkpoint": self._arrays.synced().checkpoint(),
            "events": None if self._events is None else self.events,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._adopt(_core.World.from_checkpoint(state["checkpoint"], state["events"] is not None), False)
        if state["events"] is not None:
            # Fields that an earlier release lacked are false.
            self._events = require_fields(state["events"], events_of(np.empty(0), self.dimension).dtype)

    def __repr__(self) -> str:
        count = self._core.body_count()
        return f"<carom.World of {count} bodies at time {self.time:g}, after {self.collisions} collisions>"

    def _repr_svg_(self) -> str | None:
        return svg_of(self._arrays.synced().picture, self._core.body_count())
