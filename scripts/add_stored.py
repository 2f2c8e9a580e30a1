"""Writes this version's pickles and sweep to tests/released. Never replace those of one that has been released."""

import pickle
from pathlib import Path

import carom

folder = Path(__file__).parents[1] / "tests/released" / carom.__version__ / "python"

if __name__ == "__main__":
    folder.mkdir(parents=True)
    scene = carom.Scene()
    scene.add_ball((0, 0), (1, 0), name="cue")
    scene.add_ball((3, 0))
    world = carom.World(scene, events=True)
    world.advance(3)
    (folder / "world.pickle").write_bytes(pickle.dumps(world))

    row = "one-hits-two"
    results = carom.resolve(row, "simultaneous", exact=True), carom.compare(row), carom.Scene.load(row)
    (folder / "results.pickle").write_bytes(pickle.dumps(results))
    carom.sweep([{"bodies": [{"radius": 1, "velocity": [1, 0]}]}], duration=2, output=folder / "sweep.jsonl")
