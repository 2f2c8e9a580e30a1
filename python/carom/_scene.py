"""Scenes: built in code, and handed to the engine in any of their forms."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import PathLike, file_name, floats, has_ending
from ._cue import Cue, stroke_numbers
from ._exact import Surd, fraction_text
from ._files import svg_of
from ._mesh import with_own_mesh

SceneLike: TypeAlias = PathLike | Mapping[str, Any]
"""A file, an example's name, a dict in the form of a scene file, or a Scene."""


class Motor(TypedDict):
    """A joint's motor: a force or torque of at most `max_force` holds the joint's speed at `speed`."""

    speed: float | Fraction | str
    max_force: float | Fraction | str


class Scene(dict[str, Any]):
    """A dict in the form of a scene file, with ways to fill it. Nothing is checked until it is used.

    >>> scene = Scene(restitution=0.5)
    >>> scene.add_ball((0, 0), velocity=(1, 0), name="cue")
    'cue'
    >>> scene.add_body(shape="box", size=(1, 2), position=(1, 0))
    '1'

    A number may also be a NumPy number, a `Fraction`, or text such as "sqrt(3)/2".
    """

    @classmethod
    def load(cls, scene: SceneLike, *, exact: bool = False) -> Scene:
        """Reads a file or an example. Its numbers are rounded to floats, or with `exact` kept as text."""
        return cls(json.loads(_core.scene_text(source_of(scene, exact=exact), bool(exact))))

    def add_body(self, **keys: Any) -> str:
        """Adds a body with the keys of a scene file. Returns its name, which is its index unless it has one."""
        bodies = self.setdefault("bodies", [])
        bodies.append(keys)
        return str(keys.get("name", len(bodies) - 1))

    def add_ball(self, position: Any, velocity: Any = None, radius: Any = 0.5, **keys: Any) -> str:
        """As `add_body`."""
        motion = {} if velocity is None else {"velocity": velocity}
        size = {} if "diameter" in keys else {"radius": radius}
        return self.add_body(position=position, **motion, **size, **keys)

    def add_balls(
        self,
        positions: ArrayLike,
        velocities: ArrayLike = 0,
        radii: ArrayLike = 0.5,
        masses: ArrayLike = 1,
        **keys: Any,
    ) -> None:
        """Adds a ball for each row of `positions`. The other arrays may give one value for all, as `keys` do."""
        places = floats("positions", positions)
        if places.ndim != 2:
            raise ValueError(f"positions has the shape {places.shape}, but must have a row for each ball.")
        columns = [places.tolist()]
        for name, values, shape in [
            ("velocities", velocities, places.shape),
            ("radii", radii, places.shape[:1]),
            ("masses", masses, places.shape[:1]),
        ]:
            array = floats(name, values)
            try:
                columns.append(np.broadcast_to(array, shape).tolist())
            except ValueError:
                raise ValueError(f"{name} has the shape {array.shape}, which does not fit {shape}.") from None
        if twice := keys.keys() & {"position", "velocity", "radius", "mass"}:
            raise TypeError(f"add_balls got {min(twice)} as a key, but takes that from its arrays.")
        balls = [
            {"position": p, "velocity": v, "radius": r, "mass": m, **keys} for p, v, r, m in zip(*columns, strict=True)
        ]
        for ball in balls if "diameter" in keys else []:
            del ball["radius"]
        if balls:
            self.setdefault("bodies", []).extend(balls)

    def add_joint(
        self, kind: str, *bodies: str | int, motor: Motor | None = None, limits: ArrayLike | None = None, **keys: Any
    ) -> None:
        """Joins two bodies, or one to the ground: `add_joint("pin", "arm", point=(0, 0))`."""
        if motor is not None:
            keys["motor"] = motor
        if limits is not None:
            keys["limits"] = limits
        self.setdefault("joints", []).append({"type": kind, "bodies": [str(body) for body in bodies], **keys})

    def add_spring(self, *bodies: str | int, **keys: Any) -> None:
        """As `add_joint`: `add_spring("bob", points=[(0, 0), (0, 2)], stiffness=8)`."""
        self.setdefault("springs", []).append({"bodies": [str(body) for body in bodies], **keys})

    def strike(
        self,
        ball: int | str,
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
        """As `World.strike`, for a ball by its name or index. The scene must already be one that can be read."""
        stroke = stroke_numbers(speed, aim, side, height, elevation, pinned, cloth_friction, cue)
        index, body = self._listed_body(ball)
        velocity, spin = _core.strike_in_scene(source_of(self), index, stroke)
        kept = {key: value for key, value in body.items() if key.lower() not in ("velocity", "spin")}
        self["bodies"][index] = kept | {"velocity": velocity, "spin": spin if len(velocity) == 3 else spin[2]}

    def _listed_body(self, wanted: int | str) -> tuple[int, Mapping[str, Any]]:
        bodies = self.get("bodies")
        for index, body in enumerate(bodies if isinstance(bodies, list) else []):
            if isinstance(body, Mapping) and wanted in (
                index,
                index - len(self["bodies"]),
                body.get("name", str(index)),
            ):
                return index, body
        raise ValueError(f'there is no body {wanted!r:.60} in the list "bodies". Give a name or an index.')

    def save(self, path: PathLike) -> None:
        """Writes .json, a table of its balls as .csv, .xyz or .dump, or a picture as .svg."""
        source = source_of(self)
        if not has_ending(path, ".json"):
            _core.save_scene(file_name(path), source)
            return
        _core.scene_text(source, False)  # so that nothing is saved that would not open
        _core.save_text(file_name(path), text_of(self))

    def _repr_svg_(self) -> str | None:
        try:
            scene = Scene.load(self)
            count = scene["gas"]["count"] if "gas" in scene else len(scene.get("bodies", []))
            return svg_of(lambda: _core.scene_picture(source_of(self)), count)
        except ValueError:
            return None  # it may be half built


def examples() -> dict[str, str]:
    """The titles of the built-in scenes, by name."""
    return _core.examples()


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuUO":
        return value.tolist()
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind == "f":
        return value.astype(float).tolist()
    if isinstance(value, Fraction):
        return fraction_text(value)
    if isinstance(value, Surd | Decimal):
        return str(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"it holds {value!r:.60}, which is no number, text, list or dict")


def text_of(scene: Mapping[str, Any]) -> str:
    """As a scene file, with a line for each key and for each body."""
    encode = json.JSONEncoder(default=_plain, allow_nan=False).encode

    def entry(key: Any, value: Any) -> str:
        if key == "bodies" and isinstance(value, list):
            value = [with_own_mesh(body) for body in value]
        try:
            listed = isinstance(value, list) and value and isinstance(value[0], Mapping)
            text = "[\n    " + ",\n    ".join(map(encode, value)) + "\n  ]" if listed else encode(value)
        except ValueError:
            raise ValueError(f'scene: "{key}" holds NaN, infinity or itself. Give finite numbers.') from None
        except (TypeError, RecursionError) as error:
            raise ValueError(f'scene: "{key}" cannot be read: {error}.') from None
        return f"  {encode(str(key))}: {text}"

    return "{\n" + ",\n".join(entry(key, value) for key, value in scene.items()) + "\n}\n"


def source_of(scene: Any, changes: Mapping[str, Any] | None = None, *, exact: bool = False) -> _core.Source:
    """With `changes` in place of the scene's own top-level keys. One that is None changes nothing."""
    changes = {key: value for key, value in (changes or {}).items() if value is not None}
    law = changes.pop("law", None)
    if law is not None and not (isinstance(law, str) and law.isprintable()):
        raise ValueError(f"law is {law!r:.60}, but must be one of {', '.join(_core.laws())}.")
    if isinstance(scene, Mapping):
        name = b"scene"
    elif isinstance(scene, str | bytes | os.PathLike):
        name = file_name(scene)
        if not changes:
            return _core.Source(name, None, law)
        scene = json.loads(_core.scene_text(_core.Source(name), bool(exact)))
    else:
        raise ValueError(f"a scene is a file, an example's name or a dict, and not {scene!r:.60}.")
    replaced = {key.lower() for key in changes}
    kept = {key: value for key, value in scene.items() if str(key).lower() not in replaced}
    whole = kept | changes
    bodies = whole.get("bodies")
    # Joints, springs, contacts and dents name their bodies, so the reader must see those.
    alone = (
        not exact
        and isinstance(bodies, list)
        and not {"joints", "springs", "contacts", "dents"} & {str(key).lower() for key in whole}
    )
    more_balls = _core.later_balls(whole["bodies"]) if alone else None
    if more_balls:
        whole["bodies"] = whole["bodies"][:1]
    return _core.Source(name, text_of(whole), law, more_balls)
