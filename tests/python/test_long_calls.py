"""Each call here would take minutes or for ever, were it not stopped."""

import signal
import threading
from pathlib import Path

import pytest

import carom


def rack(rows, **keys):
    scene = carom.Scene(restitution=0.95, **keys)
    scene.add_ball((-1, 0), (1, 0))
    scene.add_balls([(row * 0.75**0.5, k - row / 2) for row in range(rows) for k in range(row + 1)])
    return scene


RACK = rack(250)


@pytest.fixture
def ctrl_c_soon():
    """After some CPU time, with the handler of Ctrl-C."""
    earlier = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.5)
    yield
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, earlier)


@pytest.mark.usefixtures("ctrl_c_soon")
@pytest.mark.parametrize(
    "call",
    [
        lambda: carom.resolve(RACK),
        lambda: carom.compare(RACK),
        lambda: carom.lyapunov("gas", 1e12),
        lambda: carom.World({"gas": {"count": 300_000, "packing": 0.84, "start": "disordered", "polydispersity": 0.2}}),
    ],
)
def test_ctrl_c_stops_a_calculation(call):
    with pytest.raises(KeyboardInterrupt):
        call()
    assert carom.resolve("cradle").velocities[-1, 0] == 1


@pytest.mark.usefixtures("ctrl_c_soon")
def test_after_ctrl_c_a_world_goes_on_and_its_files_hold_the_run():
    world = carom.World("gas")
    with pytest.raises(KeyboardInterrupt):
        world.advance(1e12, output="end.json")
    assert carom.Scene.load("end.json")["time"] == world.time > 0
    end = world.time + 1
    world.advance_to(end)
    unbroken = carom.World("gas")
    unbroken.advance_to(end)
    assert world.result() == unbroken.result()
    assert [file.name for file in Path().iterdir()] == ["end.json"]


@pytest.mark.parametrize("keys", [{}, {"friction": 0.3}])
def test_ctrl_c_leaves_a_world_just_before_its_large_impact(keys, request):
    world = carom.World(rack(250, **keys))
    request.getfixturevalue("ctrl_c_soon")
    with pytest.raises(KeyboardInterrupt):
        world.advance(1, output="end.csv")
    assert (world.time, world.collisions, world.energy) == (0, 0, 0.5)
    assert len(Path("end.csv").read_text().splitlines()) == 1 + len(world.names)


def test_a_signal_handler_may_use_the_world():
    def save_and_stop(*_):
        world.save("run.checkpoint")
        raise KeyboardInterrupt

    world = carom.World(rack(45))
    earlier = signal.signal(signal.SIGVTALRM, save_and_stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.01)
    with pytest.raises(KeyboardInterrupt):
        while True:
            world.advance(1)
    signal.signal(signal.SIGVTALRM, earlier)
    assert carom.World("run.checkpoint").energy <= 0.5


def test_other_threads_run_meanwhile():
    stop = threading.Event()

    def stop_when_told(share):
        if stop.is_set():
            raise StopIteration

    def run():
        with pytest.raises(StopIteration):
            world.advance(1e12, progress=stop_when_told)

    world = carom.World("gas")
    runner = threading.Thread(target=run)
    runner.start()
    while world.collisions == 0:
        pass
    energies = [world.copy().energy for _ in range(5)]
    stop.set()
    runner.join()
    assert energies == pytest.approx([400] * 5)


def test_an_array_read_meanwhile_is_not_kept_for_later():
    world, seen = carom.World("gas"), []
    world.advance(500, progress=lambda share: seen.append(world.positions))
    assert (world.positions == world.result().positions).all()
    assert (seen[0] != seen[-1]).any()


def test_progress_is_shown_or_told(capsys):
    shares = []
    carom.World("gas").advance(collisions=500_000, progress=shares.append)
    assert shares == sorted(shares)
    assert 0 < shares[0] <= shares[-1] == 1
    carom.World("gas").advance(1, progress=True)
    assert "100%" in capsys.readouterr().err
