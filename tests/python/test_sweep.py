import functools
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_equal
from sweep_jobs import counted, drawn, echo, pressure

import carom

GASES = [{"gas": {"count": 64, "packing": 0.3, "seed": seed}} for seed in range(6)]


@pytest.fixture(scope="module")
def cluster():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "processes": True,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with (
        LocalCluster(**options, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}) as local,
        Client(local) as client,
    ):
        yield client


def cases(count, **odd_one):
    return [{"folder": str(Path.cwd()), "number": k, **(odd_one if k == 2 else {})} for k in range(count)]


def results(outcomes):
    return [outcome.result for outcome in outcomes]


def calls(count):
    return [len(Path(str(k)).read_text()) for k in range(count)]


def test_results_are_the_same_wherever_they_ran(cluster):
    Path("here.csv").write_text("x,y,vx,vy,radius\n0,0,1,0,0.5\n2,0,0,0,0.5\n")
    scenes, expected = [*GASES, "here.csv", "linkage"], []
    for scene in scenes:
        world = carom.World(scene)
        world.advance(1)
        world.restart_averages()
        world.advance(2)
        expected.append(world.result())
    with ThreadPoolExecutor(2) as threads:
        for executor in (None, threads, cluster, cluster.get_executor()):
            assert results(carom.sweep(scenes, warmup=1, duration=2, executor=executor)) == expected
    assert os.getpid() not in cluster.run(os.getpid).values()
    assert results(carom.sweep(["cradle"])) == [carom.resolve("cradle")]


@pytest.mark.parametrize("on_cluster", [False, True])
def test_a_failed_scene_loses_no_other(on_cluster, cluster):
    with pytest.warns(RuntimeWarning, match="1 of 3 scenes failed.*packing"):
        outcomes = carom.sweep([0.1, 2, 0.3], pressure, executor=cluster if on_cluster else None)
    assert [outcome.ok for outcome in outcomes] == [True, False, True]
    assert results(outcomes) == [pressure(0.1), None, pressure(0.3)]


def test_an_unreadable_scene_loses_no_other():
    with pytest.warns(RuntimeWarning, match="2 of 3"):
        outcomes = carom.sweep(["gone.json", "cradle", None])
    assert "gone.json" in outcomes[0].error
    assert outcomes[1].ok


@pytest.mark.parametrize("on_cluster", [False, True])
def test_a_lost_workers_scenes_are_run_again(on_cluster, cluster):
    outcomes = carom.sweep(cases(12, kills=1), counted, executor=cluster if on_cluster else None)
    assert results(outcomes) == [k**2 for k in range(12)]
    assert calls(12)[2] >= 2


def test_a_scene_that_kills_every_worker_fails_alone():
    with pytest.warns(RuntimeWarning, match="1 of 8.*no worker finished"):
        outcomes = carom.sweep(cases(8, kills=99), counted, retries=1)
    assert results(outcomes) == [0, 1, None, 9, 16, 25, 36, 49]


def test_a_broken_executor_is_replaced():
    with ProcessPoolExecutor(2) as pool, pytest.warns(RuntimeWarning, match="goes on with local"):
        assert results(carom.sweep(cases(6, kills=1), counted, executor=pool)) == [k**2 for k in range(6)]


@pytest.mark.parametrize("start", ["fork", "forkserver"])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_sweep_leaves_no_worker_and_resumes_from_its_output(stop, start):
    Path("wait").touch()
    todo, output = cases(6, waits=True), Path("out.jsonl")
    code = f"""if __name__ == "__main__":
        import multiprocessing, signal, sys
        multiprocessing.set_start_method({start!r})
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.path.append({str(Path(__file__).parent)!r})
        import carom, sweep_jobs
        carom.sweep({todo}, sweep_jobs.counted, output="out.jsonl", workers=2)"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as first:
        while first.poll() is None and not (output.exists() and output.read_text().count("\n") == 6):
            time.sleep(0.01)
        first.send_signal(stop)
        first.communicate(timeout=60)  # The pipe closes with the last worker.
    assert first.returncode == -stop
    Path("wait").unlink()
    assert results(carom.sweep(todo, counted, output=output)) == [k**2 for k in range(6)]
    assert calls(6) == [1, 1, 2, 1, 1, 1]


@pytest.mark.parametrize("as_executor", [False, True])
def test_equal_items_are_each_run_on_a_cluster(as_executor, cluster):
    outcomes = carom.sweep([0] * 6, drawn, executor=cluster.get_executor() if as_executor else cluster)
    assert len(set(results(outcomes))) == 6


def test_equal_items_keep_their_own_outcomes():
    first = results(carom.sweep([0] * 3, drawn, output="out"))
    more = results(carom.sweep([0] * 5, drawn, output="out"))
    assert more[:3] == first
    assert len(set(more)) == 5


@pytest.mark.parametrize("loss", ["killed", "frozen", "closed"])
def test_a_lost_scheduler_leaves_the_sweep_to_local_processes(loss, monkeypatch):
    monkeypatch.setattr("carom._cluster._RECONNECTION", 0.1)
    code = """from distributed import LocalCluster
cluster = LocalCluster(1, 1, processes=False, protocol="tcp://", host="127.0.0.1", dashboard_address="127.0.0.1:0")
print(cluster.scheduler_address, flush=True)
input()"""

    def job(number):
        """It never ends on the cluster."""
        if os.getpid() == pid:
            Path("started").touch()
            time.sleep(1000)
        return number**2

    def lose():
        while not Path("started").exists():
            time.sleep(0.01)
        if loss == "closed":
            client.close()
        else:
            scheduler.send_signal(signal.SIGKILL if loss == "killed" else signal.SIGSTOP)

    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as scheduler:
        pid = scheduler.pid
        try:
            client = Client(scheduler.stdout.readline().decode().strip(), timeout=2, set_as_default=False)
            threading.Thread(target=lose, daemon=True).start()
            with pytest.warns(RuntimeWarning, match="goes on with local"):
                assert results(carom.sweep(range(4), job, executor=client, retries=0)) == [0, 1, 4, 9]
        finally:
            scheduler.kill()
    client.close()


def test_an_executor_that_was_shut_down_is_replaced():
    with ThreadPoolExecutor(1) as threads:
        pass
    with pytest.warns(RuntimeWarning, match="goes on with local"):
        assert results(carom.sweep([1, 2], echo, executor=threads)) == [1, 2]


JOBS = [
    "job = lambda x: x * {}",
    "def job(x): return x * {}",
    "def job(x, factor={}): return x * factor",
    "FACTORS = {{'a': {}}}\ndef job(x): return sum(x * FACTORS[key] for key in 'a')",
    "def helper(x): return x * {}\ndef job(x): return helper(x)",
    "import functools\n@functools.cache\ndef helper(x): return x * {}\ndef job(x): return helper(x)",
    "job = (lambda factor: lambda x: x * factor)({})",
    "import numpy\nFACTOR = numpy.array([{}])\ndef job(x): return int(x * FACTOR[0])",
    "import types\nown = types.ModuleType('own')\nown.factor = {}\ndef job(x): return x * own.factor",
    "class Job:\n  def __call__(self, x): return x * self.factor\njob = Job()\njob.factor = {}",
    "class Job:\n  @staticmethod\n  def f(): return {}\n  def run(self, x): return x * self.f()\njob = Job().run",
    "job = ({}).__mul__",
]


@pytest.mark.parametrize("source", JOBS)
def test_a_changed_job_is_run_again_and_an_unchanged_one_is_not(source):
    with ThreadPoolExecutor(1) as threads:
        for factor, blank_lines in (2, ""), (3, ""), (2, "\n\n"):
            scope = {"__name__": "__main__"}
            exec(blank_lines + source.format(factor), scope)
            assert results(carom.sweep([5], scope["job"], executor=threads, output="out")) == [5 * factor]
    assert Path("out").read_text().count('"value"') == 2


def test_a_job_is_known_again_in_another_process():
    Path("script.py").write_text("""
import concurrent.futures, dataclasses, enum, logging, threading, carom
from numpy import sqrt
from numpy.random import rand
from random import gauss, random
lock, log, scene = threading.Lock(), logging.getLogger("mine"), carom.Scene.load("cradle")
Kind = enum.Enum("Kind", "a b")
@dataclasses.dataclass
class Settings:
    kind: Kind = Kind.a
def job(x):
    with lock:
        log.debug("%s %s %s", Settings(), sqrt(x) + rand() + gauss(0, 1) + random(), carom.resolve(scene))
    return x in {"a", "b", "c"}
carom.sweep([1], job, executor=concurrent.futures.ThreadPoolExecutor(), output="out")""")
    for seed in "12":
        subprocess.run([sys.executable, "script.py"], check=True, env={**os.environ, "PYTHONHASHSEED": seed})
    assert Path("out").read_text().count('"value"') == 1


def test_outcomes_without_code_go_to_the_first_function_of_their_name():
    """As release 0.1.0 wrote them, for the item 5."""
    Path("out").write_text(
        '{"carom sweep": 1}\n'
        '{"index": 0, "digest": "5612ab609f267db91af065456504969c", "value": "stored"}\n'
        '{"index": 0, "digest": "7cbdec594cd941b45e776a05af538ee7", "value": "of some lambda"}\n'
    )
    with ThreadPoolExecutor(1) as threads:
        for source, result in [
            ("def job(x): return 1", "stored"),
            ("def job(x): return 2", 2),
            ("def job(x): return 1", "stored"),
            ("job = lambda x: 3", 3),
        ]:
            scope = {}
            exec(source, scope)
            assert results(carom.sweep([5], scope["job"], executor=threads, output="out")) == [result]


def test_a_torn_line_costs_only_its_own_scene():
    output = Path("out.jsonl")
    carom.sweep(cases(3), counted, output=output, workers=1)
    output.write_bytes(output.read_bytes()[:-5])
    for _ in range(2):
        assert results(carom.sweep(reversed(cases(4)), counted, output=output)) == [9, 4, 1, 0]
    assert sorted(calls(4)) == [1, 1, 1, 2]


def test_other_settings_are_not_taken_for_done():
    for duration in (1, 2):
        assert carom.sweep(["cradle"], duration=duration, output="out")[0].result.time == duration
    for power in (2, 3):
        assert results(carom.sweep([2], functools.partial(pow, exp=power), output="out")) == [2**power]


def test_values_come_back_from_the_output_as_they_were():
    world = carom.World("gas", events=True)
    world.advance(0.3)
    root = carom.resolve("break", exact=True)
    values = [
        None, float("inf"), (1, [2.5, "x"]), {1: 2, "carom": 3}, Fraction(1, 3), np.float32([[1, np.nan]]),
        world.events, root, root.velocities, root.energy, carom.Scene(time=1), carom.Note("rest", "", 1, 0.5),
    ]  # fmt: skip
    for _ in range(2):
        returned = results(carom.sweep(values, echo, output="out"))
        assert_equal(returned, values)
        assert [type(value) for value in returned] == [type(value) for value in values]


def test_a_foreign_output_is_refused_and_left_alone():
    Path("notes").write_text("mine")
    with pytest.raises(ValueError, match="not the output of a sweep"):
        carom.sweep(["cradle"], output="notes")
    assert Path("notes").read_text() == "mine"


def test_a_job_that_cannot_travel_is_refused():
    with pytest.raises(ValueError, match="top level"):
        carom.sweep([1], lambda value: value)
