"""What users stored or wrote with a release must work in every later one. Never replace the files in tests/released."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

import carom

SCENES = sorted(Path(__file__).parents[1].glob("released/*/scenes/*.json"))


def test_a_pickled_world_goes_on(release):
    """A ball at speed 1 has hit an equal one at time 2, and the clock is at 3."""
    world = pickle.loads((release / "python/world.pickle").read_bytes())
    assert (world.time, world.collisions, world.names) == (3, 1, ["cue", "1"])
    assert world.events[["time", "impulse"]].tolist() == [(2, 1)]
    world.advance(1)
    assert_allclose(world.positions, [[2, 0], [5, 0]])


def test_pickled_results_open(release):
    exact, comparison, scene = pickle.loads((release / "python/results.pickle").read_bytes())
    assert exact.velocities[:, 0].tolist() == [Fraction(-2, 3), Fraction(4, 3), Fraction(4, 3)]
    assert_allclose(comparison["cascade"].velocities[:, 0], [0, 0, 2], atol=1e-12)
    assert comparison._repr_svg_()
    assert_allclose(carom.resolve(scene).velocities[:, 0], [0, 0, 2], atol=1e-12)


def test_a_sweep_resumes_from_its_output(release):
    shutil.copy(release / "python/sweep.jsonl", "sweep.jsonl")
    (outcome,) = carom.sweep([{"bodies": [{"radius": 1, "velocity": [1, 0]}]}], duration=2, output="sweep.jsonl")
    assert_allclose(outcome.result.positions, [[2, 0]])
    assert Path("sweep.jsonl").read_bytes() == (release / "python/sweep.jsonl").read_bytes()


@pytest.mark.parametrize("file", SCENES, ids=lambda file: f"{file.parts[-3]}-{file.stem}")
def test_a_scene_opens_with_every_value(file):
    def assert_holds(read, written):
        if isinstance(written, dict):
            for key, value in written.items():
                assert_holds(read[key], value)
        elif isinstance(written, list):
            for read_item, written_item in zip(read, written, strict=True):
                assert_holds(read_item, written_item)
        else:
            assert read == written

    assert_holds(carom.Scene.load(file), json.loads(file.read_text()))
    assert carom.resolve(file).names


def test_a_saved_state_goes_on(release):
    """Dropped from 5 under a gravity of 10, it lands at time 1 and leaves at half of 10. It was saved at 0.5."""
    world = carom.World(release / "scenes/state.json")
    world.advance_to(1.5)
    assert_allclose(world.positions[0], [1.5, 0.5 + 1.25])
    assert_allclose(world.velocities[0], [1, 0], atol=1e-9)


def test_its_python_program_works(release):
    subprocess.run([sys.executable, "-W", "error", release / "programs/program.py"], check=True)


def test_its_shell_program_works(release, root):
    path = f"{root / 'build/bin'}:{os.environ['PATH']}"
    subprocess.run(["sh", release / "programs/program.sh"], check=True, env={**os.environ, "PATH": path})
