"""Names for bodies and joints that stay while their indices move."""

from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class BodyId:
    """Names a body for as long as it is in its world, and in that world's copies, pickles and checkpoints.

    Its `index` is not the body's row, which `World.index` gives.
    """

    index: int
    generation: int


@dataclass(frozen=True, order=True)
class JointId:
    """Names a joint as a `BodyId` names a body."""

    index: int
    generation: int
