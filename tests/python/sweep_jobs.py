"""Workers must be able to import what they run."""

import os
import signal
import time
from pathlib import Path

import carom


def pressure(packing):
    world = carom.World({"gas": {"count": 64, "packing": packing}})
    world.advance(5)
    return world.measurements["pressure"]


def echo(value):
    return value


def drawn(value):
    return os.urandom(8).hex()


def counted(case):
    """Leaves a mark for each call. It kills its worker so many times first, or never ends while a file is there."""
    with Path(case["folder"], str(case["number"])).open("a") as marks:
        marks.write("x")
        calls = marks.tell()
    if calls <= case.get("kills", 0):
        os.kill(os.getpid(), signal.SIGKILL)
    while case.get("waits") and Path(case["folder"], "wait").exists():
        time.sleep(0.01)
    return case["number"] ** 2
