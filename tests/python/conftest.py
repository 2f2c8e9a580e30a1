import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
os.environ["MPLBACKEND"] = "agg"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture(params=sorted((ROOT / "tests/released").iterdir()), ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def command():
    """Runs `carom`, and gives its JSON without the timing, or else its message."""

    def run(*arguments):
        ended = subprocess.run(
            [ROOT / "build/bin/carom", *map(str, arguments), "--json"], capture_output=True, text=True
        )
        if ended.returncode:
            return ended.stderr.removeprefix("carom: ").rstrip()
        timing = ("cpu_seconds", "collisions_per_second")
        return {key: value for key, value in json.loads(ended.stdout).items() if key not in timing}

    return run
