"""Advancing a world, with its frames written on the way."""

from __future__ import annotations

import itertools
import math
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from ._arguments import PathLike, file_name, has_ending
from ._gsd import writing_gsd
from ._state_arrays import StateArrays

NO_LIMIT = 2**64 - 1
_MOST_FRAMES = 10_000_000
_PICTURE_FRAMES = 200


def frame_times(start: float, end: float, every: float) -> Iterator[float]:
    """From `start` on. One that misses `end` only by round-off falls on it."""
    if _MOST_FRAMES < (end - start) / every < math.inf or start + every == start:
        raise ValueError(f"every is {every}, which makes over {_MOST_FRAMES:,} frames. Give a longer time.")
    times = (start + frame * every for frame in itertools.count())
    slack = 1e-9 * every
    return (
        end if time >= end - slack and time > start else time
        for time in itertools.takewhile(lambda time: time <= end + slack, times)
    )


def advance_a_moment(world: StateArrays, time: float, collision_limit: int, longest_slice: float) -> bool:
    """True once it has come to `time`, or to the limit."""
    try:
        return world.moving().advance_towards(time, collision_limit, longest_slice)
    finally:
        world.detach()  # of any array that another thread took meanwhile


def _listed(output: PathLike | Sequence[PathLike] | None) -> list[PathLike]:
    files = [] if output is None else list(output) if isinstance(output, list | tuple) else [output]
    names = [os.fsdecode(file_name(file)) for file in files]
    if len({os.path.realpath(name) for name in names}) < len(names):
        raise ValueError("a file is named for two outputs. Give each its own.")
    return [*names]


@contextmanager
def _outputs(world: StateArrays, files: list[PathLike]) -> Iterator[Callable[[bool], None]]:
    """After Ctrl-C or a failure, the files still hold the run up to then."""
    core = world.synced()
    stopped: BaseException | None = None
    with ExitStack() as stack:
        writers = [stack.enter_context(writing_gsd(file, core)) for file in files if has_ending(file, ".gsd")]
        core.open_outputs([file_name(file) for file in files if not has_ending(file, ".gsd")])

        def add_frame(only_to_pictures: bool) -> None:
            core.add_frame(only_to_pictures)
            for write in [] if only_to_pictures else writers:
                write()

        try:
            yield add_frame
            core.catch_up()
        except BaseException as error:
            stopped = error
            core.hurry(True)
            stack.callback(world.detach)
            stack.callback(core.hurry, False)
        core.finish_outputs()
        for write in writers:
            write()
    if stopped is not None:
        raise stopped


def play(
    world: StateArrays,
    end: float,
    collisions: int | None,
    report: Callable[[float], object],
    output: PathLike | Sequence[PathLike] | None = None,
    every: float | None = None,
) -> None:
    """Advances to `end`, or by so many collisions."""
    core = world.synced()
    start, first = core.time(), core.collisions()
    limit = NO_LIMIT if collisions is None else first + collisions

    def share_done() -> float:
        by_time = (core.time() - start) / (end - start) if end > start else 1
        return min(1, max(by_time, (core.collisions() - first) / collisions if collisions else 0))

    def reach(time: float) -> bool:
        while not advance_a_moment(world, time, limit, (end - start) / 8):
            report(share_done())
        return core.collisions() < limit

    files = _listed(output)
    if every is not None and not files:
        raise ValueError("every is the time between the frames of an output. Give output too.")
    if files:
        smooth = start < end < math.inf and any(has_ending(file, ".svg") for file in files)
        step = every or ((end - start) / _PICTURE_FRAMES if smooth else None)
        times = frame_times(start, end, step) if step else iter([start])
        with _outputs(world, files) as add_frame:
            for _ in itertools.takewhile(reach, times):
                add_frame(every is None)
                report(share_done())
            reach(end)
    else:
        reach(end)
    report(1)
