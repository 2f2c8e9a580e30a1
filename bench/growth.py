"""The command's time and memory at a usual size of each job, and at ten times that. Usage: growth.py COMMAND"""

import json
import math
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

# The name of the scene file, its text, and the command's other words.
Job = tuple[str, str, str]


def scene(bodies: Iterable[dict[str, Any]], words: str = "resolve", **keys: Any) -> Job:
    return "scene.json", json.dumps({"bodies": list(bodies), **keys}), words


def grid(count: int, pitch: float) -> list[tuple[float, float]]:
    side = math.isqrt(count)
    return [(i % side * pitch, i // side * pitch) for i in range(count)]


def row(count: int) -> list[dict[str, Any]]:
    return [{"radius": 0.5, "position": [i, 0], "velocity": [int(i == 0), 0]} for i in range(count)]


def gas(count: int) -> Job:
    return scene([], f"run --collisions {20 * count}", gas={"count": count, "packing": 0.5})


def balls_as_json(count: int) -> Job:
    return scene({"name": f"b{i}", "radius": 0.5, "position": place} for i, place in enumerate(grid(count, 1.5)))


def balls_as_csv(count: int) -> Job:
    return "scene.csv", "x,y,radius\n" + "".join(f"{x},{y},0.5\n" for x, y in grid(count, 1.5)), "resolve"


def balls_as_xyz(count: int) -> Job:
    return "scene.xyz", f"{count}\nradius=0.5\n" + "".join(f"X {x} {y} 0\n" for x, y in grid(count, 1.5)), "resolve"


def tumbling_boxes(count: int) -> Job:
    boxes = [
        {"shape": "box", "size": [1, 1], "position": place, "velocity": [math.cos(i * i), math.sin(i * i)]}
        for i, place in enumerate(grid(count, 2))
    ]
    return scene(boxes, "run --until 2")


def contacts(count: int) -> Job:
    return scene(row(count + 1))


def joints(count: int) -> Job:
    rods = [{"type": "rod", "bodies": [i, i + 1], "points": [[i, 0], [i + 1, 0]]} for i in range(count)]
    return scene(({**ball, "radius": 0.25} for ball in row(count + 1)), joints=rods)


def gear(count: int) -> Job:
    polar = [(1 + 0.1 * (i % 2), math.tau * i / count) for i in range(count)]
    teeth = [[radius * math.cos(angle), radius * math.sin(angle)] for radius, angle in polar]
    floor = {"shape": "plane", "position": [0, min(y for _, y in teeth)], "normal": [0, 1]}
    return scene([{"shape": "polygon", "vertices": teeth, "velocity": [0, -1]}, floor])


def hulls(count: int) -> Job:
    heights = [2 * i / (count - 1) - 1 for i in range(count)]
    rings = [(math.sqrt(1 - z * z), 2.4 * i, z) for i, z in enumerate(heights)]
    hull = {"shape": "hull", "vertices": [[r * math.cos(angle), r * math.sin(angle), z] for r, angle, z in rings]}
    return scene([{**hull, "velocity": [1, 0, 0]}, {**hull, "position": [2.5, 0.1, 0.2]}], "run --until 2")


def compound(count: int) -> Job:
    parts = [{"shape": "box", "size": [1, 1], "position": place} for place in grid(count, 1)]
    floor = {"shape": "plane", "position": [0, -0.5], "normal": [0, 1]}
    return scene([{"shape": "compound", "parts": parts, "velocity": [0, -1]}, floor])


def expressions(length: int) -> Job:
    return scene({**ball, "mass": "1+" * (length // 2 - 1) + "1"} for ball in row(100))


def frames(count: int) -> Job:
    return scene(row(10), f"run --until {count} --every 1 -o frames.csv")


def steps(count: int) -> Job:
    """Galperin's blocks collide π √(mass ratio) times."""
    heavy = {"radius": 0.5, "position": [1, 0], "velocity": [-1, 0], "mass": (count / math.pi) ** 2}
    return scene([{"radius": 0.5}, heavy, {"shape": "plane", "position": [-0.5, 0], "normal": [1, 0]}])


def digits(count: int) -> Job:
    first, second = row(2)
    return scene(
        [first, {**second, "mass": "1." + "".join(str(i * i % 97 % 10) for i in range(count))}],
        "resolve --exact --json",
    )


JOBS: list[tuple[str, Callable[[int], Job], int]] = [
    ("Balls of a gas, for 20 collisions each", gas, 10_000),
    ("Balls read from JSON", balls_as_json, 10_000),
    ("Balls read from CSV", balls_as_csv, 10_000),
    ("Balls read from XYZ", balls_as_xyz, 10_000),
    ("Boxes that tumble for a time of 2", tumbling_boxes, 1_000),
    ("Contacts of a cradle", contacts, 10_000),
    ("Rods of a chain", joints, 1_000),
    ("Vertices of a concave polygon", gear, 1_000),
    ("Vertices of two hulls that collide", hulls, 50),
    ("Parts of a compound", compound, 1_000),
    ("Characters in each of 100 expressions", expressions, 10_000),
    ("Frames of ten balls", frames, 10_000),
    ("Steps in an impact", steps, 1_000_000),
    ("Digits of an exact mass", digits, 500),
]


def cost(command: Path, job: Job) -> tuple[float, float]:
    """CPU seconds and peak megabytes. GNU time starts it, since a child of Python's inherits Python's peak."""
    name, text, words = job
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_text(text)
        line = ["time", "-o", "peak", "-f", "%M", str(command), *words.split(), "--summary", "--", name]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(line, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return seconds, int(Path(folder, "peak").read_text()) / 1000


if __name__ == "__main__":
    print("\n| Job | Usual size | Seconds | At ten times | Ratio | Peak MB | At ten times |")
    print("|---" * 7 + "|")
    for title, make, size in JOBS:
        jobs = make(size), make(10 * size)
        turns = [[cost(Path(sys.argv[1]).resolve(), job) for job in jobs] for _ in range(3)]
        (time, memory), (more_time, more_memory) = (min(costs) for costs in zip(*turns, strict=True))
        cells = f"{size:,} | {time:.2g} | {more_time:.2g} | {more_time / time:.1f} | {memory:.0f} | {more_memory:.0f}"
        print(f"| {title} | {cells} |", flush=True)
