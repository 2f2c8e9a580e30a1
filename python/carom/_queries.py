"""Questions about where a world's bodies are now."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import Floats, in_space, number
from ._scene import source_of
from ._world import BodyLike, World

_WALLS = ("x-min", "x-max", "y-min", "y-max", "z-min", "z-max")


@dataclass(frozen=True, eq=False)
class Hit:
    """What a ray or a shape meets first. As in `World.events`, the domain's walls follow the bodies.

    Attributes:
        body: Its index.
        distance: How far the ray or the shape has gone.
        normal: Out of the body.
    """

    body: int
    distance: float
    point: Floats
    normal: Floats


@dataclass(frozen=True, eq=False)
class Proximity:
    """Where two bodies are nearest.

    Attributes:
        distance: Between the surfaces, and negative if they overlap.
        normal: From a to b.
    """

    distance: float
    on_a: Floats
    on_b: Floats
    normal: Floats


def _probe(world: World, shape: Mapping[str, Any]) -> _core.Source:
    return source_of({"dimension": world.dimension, "bodies": [shape]})


def _party(world: World, body: BodyLike) -> int:
    """A body or a wall."""
    count = world._core.body_count()
    if isinstance(body, int | np.integer) and count <= body < count + 2 * world.dimension:
        return int(body)
    if body in _WALLS[: 2 * world.dimension] and world.domain is not None:
        return count + _WALLS.index(str(body))
    return world._body_index(body)


def _cast(
    world: World,
    cast: Any,
    what: Any,
    direction: ArrayLike,
    max_distance: float | None,
    ignore: BodyLike | Iterable[BodyLike],
) -> Hit | None:
    along = in_space("direction", direction, world.dimension)
    most = math.inf if max_distance is None else number("max_distance", max_distance, 0)
    listed = ignore if isinstance(ignore, Iterable) and not isinstance(ignore, str) else [ignore]
    ignored = [_party(world, body) for body in listed]
    found = cast(world._arrays.synced(), what, along, most, ignored)
    if found is None:
        return None
    body, distance, *vectors = found
    return Hit(body, distance, *np.array(vectors)[:, : world.dimension])


def cast_ray(
    world: World,
    origin: ArrayLike,
    direction: ArrayLike,
    max_distance: float | None = None,
    *,
    ignore: BodyLike | Iterable[BodyLike] = (),
) -> Hit | None:
    """The first body on a ray. It passes through pockets, and through any body that holds its origin.

    >>> cast_ray(World({"bodies": [{"radius": 1}]}), (-3, 0), (1, 0)).distance
    2.0
    """
    return _cast(world, _core.cast_ray, in_space("origin", origin, world.dimension), direction, max_distance, ignore)


def cast_shape(
    world: World,
    shape: Mapping[str, Any],
    direction: ArrayLike,
    max_distance: float | None = None,
    *,
    ignore: BodyLike | Iterable[BodyLike] = (),
) -> Hit | None:
    """The first body that a shape meets as it moves without turning. Give it as a body of a scene file."""
    return _cast(world, _core.cast_shape, _probe(world, shape), direction, max_distance, ignore)


def bodies_in(world: World, shape: Mapping[str, Any]) -> list[int]:
    """The bodies and walls that overlap or touch a shape. Give it as a body of a scene file."""
    return _core.bodies_in(world._arrays.synced(), _probe(world, shape))


def bodies_at(world: World, point: ArrayLike) -> list[int]:
    """The bodies and walls that hold a point."""
    return _core.bodies_at(world._arrays.synced(), in_space("point", point, world.dimension))


def proximity(world: World, a: BodyLike, b: BodyLike) -> Proximity:
    """The distance between the surfaces of two bodies, and their nearest points."""
    distance, *vectors = _core.proximity(world._arrays.synced(), _party(world, a), _party(world, b))
    return Proximity(distance, *np.array(vectors)[:, : world.dimension])
