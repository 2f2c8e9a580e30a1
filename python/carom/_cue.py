"""A billiard cue, and its stroke as the engine takes it."""

import math
from dataclasses import dataclass, fields

from numpy.typing import ArrayLike

from . import _core
from ._arguments import components, number


@dataclass(frozen=True)
class Cue:
    """A pool cue with a chalked leather tip. Its masses are multiples of the ball's, so it suits any units.

    `end_mass` is the mass that the tip has against a sideways push. It causes squirt.

    Each attribute may be given as a keyword, as in `Cue(mass=3)`. docs/pool.md lists the defaults.
    """

    mass: float = _core.usual_cue[0]
    end_mass: float = _core.usual_cue[1]
    restitution: float = _core.usual_cue[2]
    friction: float = _core.usual_cue[3]


def stroke_numbers(
    speed: float,
    aim: ArrayLike,
    side: float,
    height: float,
    elevation: float,
    pinned: bool,
    cloth_friction: float,
    cue: Cue | None,
) -> list[float]:
    direction = components("aim", aim)
    if not isinstance(direction, list):
        angle = number("aim", direction)
        direction = [math.cos(angle), math.sin(angle)]
    if len(direction) not in (2, 3):
        raise ValueError("aim must be an angle, or a direction with 2 or 3 components.")
    if not isinstance(cue, Cue | None):
        raise ValueError(f"cue is {cue!r:.60}, but must be a carom.Cue.")
    return [
        number("speed", speed),
        *[*direction, 0][:3],
        number("side", side),
        number("height", height),
        number("elevation", elevation),
        bool(pinned),
        number("cloth_friction", cloth_friction),
        *(number(f"the cue's {field.name}", getattr(cue or Cue(), field.name)) for field in fields(Cue)),
    ]
