"""The Python package beside the command line, and beside PyPI's billiards and pymunk. Usage: python.py COMMAND"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import billiards
import numpy as np
import pymunk

import carom

Turn = Callable[[], float]


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def take_turns(ours: Turn, theirs: Turn, turns: int) -> tuple[float, float, str]:
    """The median times, and how many times as fast ours was: in the median turn, the worst and the best."""
    times = [(ours(), theirs()) for _ in range(turns)]
    ratios = sorted(their_time / our_time for our_time, their_time in times)
    our_median, their_median = (statistics.median(column) for column in zip(*times, strict=True))
    return our_median, their_median, f"{statistics.median(ratios):.3g} ({ratios[0]:.3g} to {ratios[-1]:.3g})"


def beside_the_command(command: str) -> None:
    scene = {"gas": {"count": 4096, "packing": 0.5}}
    collisions = 1_000_000

    def from_python() -> float:
        world = carom.World(scene)
        return cpu_seconds(lambda: world.advance(collisions=collisions))

    def from_the_command() -> float:
        line = [command, "run", "-", "--collisions", str(collisions), "--summary", "--json"]
        printed = subprocess.run(line, input=json.dumps(scene), capture_output=True, text=True, check=True).stdout
        return float(json.loads(printed)["cpu_seconds"])

    ours, theirs, ratio = take_turns(from_python, from_the_command, 41)
    print("\nMillion collisions a CPU second.\n\n| From Python | From the command line | Ratio |\n|---|---|---|")
    print(f"| {collisions / ours / 1e6:.2f} | {collisions / theirs / 1e6:.2f} | {ratio} |")


def beside_the_library(command: str) -> None:
    """On the scene of `carom_bench touching-pairs`."""
    pair, second = np.divmod(np.arange(10_000), 2)
    scene = carom.Scene()
    scene.add_balls(
        np.column_stack([3 * (pair % 70) + second, 2 * (pair // 70)]), np.column_stack([1 - second, 0 * second])
    )

    def from_the_library() -> float:
        # Otherwise it gives its memory back after each call, and takes nearly twice as long.
        keeping = {**os.environ, "MALLOC_TRIM_THRESHOLD_": "1000000000", "MALLOC_MMAP_THRESHOLD_": "1000000000"}
        line = [f"{command}_bench", "touching-pairs"]
        return float(subprocess.run(line, capture_output=True, text=True, check=True, env=keeping).stdout.split()[-1])

    ours, theirs, ratio = take_turns(
        lambda: cpu_seconds(lambda: [carom.resolve(scene).velocities for _ in range(15)]) / 15, from_the_library, 7
    )
    print("\nMilliseconds to resolve 10,000 balls.\n\n| From Python | From C++ | Ratio |\n|---|---|---|")
    print(f"| {1e3 * ours:.1f} | {1e3 * theirs:.1f} | {ratio} |")


def controlled_tick() -> None:
    rod = {"type": "rod", "bodies": ["bob"], "points": [[1, 0], [0, 0]]}
    world = carom.World(
        {"gravity": [0, -10], "bodies": [{"name": "bob", "radius": 0.1, "position": [1, 0]}], "joints": [rod]}
    )

    def ticks() -> None:
        for tick in range(5000):
            world.set_force(0, (0.001 * (tick % 100), 0.0))
            world.advance(0.001)
            _ = world.positions, world.velocities

    seconds = statistics.median(cpu_seconds(ticks) for _ in range(5)) / 5000
    print(f"\nMicroseconds to push a pendulum, advance it by 1 ms and read it: {1e6 * seconds:.1f}")


class Billiards:
    def __init__(self, start: carom.World, corners: list[tuple[float, float]]) -> None:
        walls = [billiards.InfiniteWall(corners[k - 1], corners[k]) for k in range(4)]
        self._table = billiards.Billiard(obstacles=walls)
        for position, velocity in zip(start.positions, start.velocities, strict=True):
            self._table.add_ball(position, velocity, radius=0.5)

    def advance(self, duration: float) -> None:
        self._table.evolve(self._table.time + duration)

    def state(self) -> tuple[np.ndarray, np.ndarray]:
        return self._table.balls_position, self._table.balls_velocity


class Pymunk:
    STEP = 1 / 60

    def __init__(self, start: carom.World, corners: list[tuple[float, float]]) -> None:
        self._space = pymunk.Space()
        middle = np.mean(corners, axis=0)
        outside = [tuple(corner + np.sign(corner - middle)) for corner in corners]
        shapes: list[pymunk.Shape] = [
            pymunk.Segment(self._space.static_body, outside[k - 1], outside[k], 1) for k in range(4)
        ]
        for position, velocity in zip(start.positions, start.velocities, strict=True):
            body = pymunk.Body(1, float("inf"))
            body.position, body.velocity = tuple(position), tuple(velocity)
            self._space.add(body)
            shapes.append(pymunk.Circle(body, 0.5))
        for shape in shapes:
            shape.elasticity = 1
        self._space.add(*shapes)

    def advance(self, duration: float) -> None:
        for _ in range(round(duration / self.STEP)):
            self._space.step(self.STEP)

    def state(self) -> tuple[np.ndarray, np.ndarray]:
        bodies = self._space.bodies
        return np.array([body.position for body in bodies]), np.array([body.velocity for body in bodies])


def faults(positions: np.ndarray, velocities: np.ndarray, energy: float) -> str:
    distances = np.linalg.norm(positions[:, np.newaxis] - positions, axis=2)[np.triu_indices(len(positions), 1)]
    return f"{(velocities**2).sum() / 2 / energy - 1:.1e} | {max(0, 1 - distances.min()):.2g}"


def beside_a_peer(kind: type[Billiards | Pymunk], duration: float) -> None:
    world = carom.World({"gas": {"count": 1000, "packing": 0.3, "periodic": False}})
    world.advance(50)
    energy, side = world.energy, (world.domain or {})["max"][0]
    peer = kind(world, [(0, 0), (side, 0), (side, side), (0, side)])
    ours, theirs, ratio = take_turns(
        lambda: cpu_seconds(lambda: world.advance(100)) / 100,
        lambda: cpu_seconds(lambda: peer.advance(duration)) / duration,
        5,
    )
    print(f"| Carom | {1 / ours:.4g} | | {faults(world.positions, world.velocities, energy)} |")
    print(f"| {kind.__name__.lower()} | {1 / theirs:.4g} | {ratio} | {faults(*peer.state(), energy)} |")


if __name__ == "__main__":
    beside_the_command(sys.argv[1])
    beside_the_library(sys.argv[1])
    controlled_tick()
    print("\n| Engine | Simulated seconds a CPU second | Ratio | Change of energy | Deepest overlap |")
    print("|---|---|---|---|---|")
    beside_a_peer(Billiards, 1)
    beside_a_peer(Pymunk, 20)
