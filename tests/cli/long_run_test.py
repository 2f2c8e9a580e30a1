"""Runs that are interrupted or killed, and outputs that are streams. Usage: long_run_test.py CAROM"""

import json
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

CAROM = sys.argv.pop(1)

FILES = ["a.xyz", "a.csv", "a.svg", "a.json", "events.csv"]
OUTPUTS = ["-o", "a.xyz", "-o", "a.csv", "-o", "a.svg", "-o", "a.json", "--events", "events.csv"]
ENDLESS = ["--until", "1e5"]


class LongRun(unittest.TestCase):
    def new_folder(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def start(self, folder, *arguments, launcher=()):
        process = subprocess.Popen(
            [*launcher, CAROM, "run", *arguments], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def result(self, folder, *arguments):
        process = self.start(folder, *arguments, "--json")
        out, errors = process.communicate()
        self.assertEqual(process.returncode, 0, errors)
        return {key: value for key, value in json.loads(out).items() if "second" not in key}

    def stop(self, process, stop_signal, is_ready):
        """Returns what it said."""
        while not is_ready():
            self.assertIsNone(process.poll())
            time.sleep(0.002)
        process.send_signal(stop_signal)
        process.send_signal(stop_signal)  # as `timeout` does
        self.printed, errors = process.communicate()
        self.assertEqual(process.returncode, -signal.SIGKILL if stop_signal == signal.SIGKILL else 1, errors)
        return errors

    def check_resumes(self, scene, every):
        broken = self.new_folder()
        plan = [scene, "--every", str(every), "--warmup", str(every * 2.5), *OUTPUTS]
        arguments = [*plan, *ENDLESS, "--checkpoint", "run", "--checkpoint-every", "0.002"]

        def size():
            return (broken / "a.xyz").stat().st_size if (broken / "run").exists() else 0

        for stop_signal in [signal.SIGKILL, signal.SIGINT, signal.SIGKILL, signal.SIGTERM, signal.SIGKILL]:
            wanted = size() + 50_000
            errors = self.stop(self.start(broken, *arguments), stop_signal, lambda wanted=wanted: size() > wanted)
            if stop_signal != signal.SIGKILL:
                self.assertIn("To go on: carom run run", errors)
            arguments = ["run"]

        saved = subprocess.run([CAROM, "resolve", "run", "--json"], cwd=broken, capture_output=True, check=True)
        written = (broken / "a.xyz").read_text().count("Time=") * every  # it may be well past the checkpoint
        until = ["--until", str(max(json.loads(saved.stdout)["time"], written) + 3 * every)]
        unbroken = self.new_folder()
        self.assertEqual(self.result(broken, "run", *until), self.result(unbroken, *plan, *until))
        for name in FILES:
            self.assertTrue((broken / name).read_bytes() == (unbroken / name).read_bytes(), name)

    def test_a_gas(self):
        self.check_resumes("gas", 0.05)

    def test_rigid_bodies(self):
        self.check_resumes("tumbling", 0.05)

    def test_a_run_with_no_collisions_answers_a_signal(self):
        folder = self.new_folder()
        process = self.start(folder, "tumbling-book", "--until", "1e15", "--checkpoint", "run")
        self.assertIn("interrupted", self.stop(process, signal.SIGTERM, (folder / "run").exists))

    def test_without_a_checkpoint_a_kill_leaves_the_earlier_file(self):
        folder = self.new_folder()
        (folder / "a.xyz").write_text("earlier")
        process = self.start(folder, "gas", *ENDLESS, "--every", "1", "-o", "a.xyz")
        self.stop(process, signal.SIGKILL, lambda: any(written_to(file) for file in folder.glob(".*.part")))
        self.assertEqual((folder / "a.xyz").read_text(), "earlier")

    def test_a_hangup_keeps_the_output_unless_it_is_ignored(self):
        folder = self.new_folder()
        arguments = ["gas", *ENDLESS, "--every", "1", "-o", "a.xyz"]

        def written():
            return sum(file.stat().st_size for file in folder.glob(".*.part") if written_to(file))

        self.stop(self.start(folder, *arguments), signal.SIGHUP, written)
        self.assertEqual([file.name for file in folder.iterdir()], ["a.xyz"])
        self.assertIn("Time=0 ", (folder / "a.xyz").read_text())

        process = self.start(folder, *arguments, launcher=["nohup"])
        while not written():
            time.sleep(0.002)
        process.send_signal(signal.SIGHUP)
        wanted = written() + 1_000_000
        self.stop(process, signal.SIGTERM, lambda: written() > wanted)

    def test_a_signal_stops_a_large_impact_and_the_summary_is_printed(self):
        balls = [{"position": [row * 0.75**0.5, k - row / 2]} for row in range(150) for k in range(row + 1)]
        bodies = [{"radius": 0.5, **ball} for ball in [{"position": [-1, 0], "velocity": [1, 0]}, *balls]]
        for friction in 0, 0.3:
            folder = self.new_folder()
            (folder / "rack.json").write_text(json.dumps({"restitution": 0.95, "friction": friction, "bodies": bodies}))
            process = self.start(folder, "rack.json", "--until", "1", "--json", "--checkpoint", "run")
            self.stop(process, signal.SIGINT, lambda folder=folder: (folder / "run").exists() and not time.sleep(0.1))
            summary = json.loads(self.printed)
            self.assertEqual((summary["time"], summary["collisions"], summary["energy"]["after"]), (0, 0, 0.5))

    def shell(self, folder, command):
        script = f'carom() {{ "$0" "$@"; }}; {command}'
        return subprocess.run(["sh", "-c", script, CAROM], cwd=folder, capture_output=True, text=True)

    def test_an_open_descriptor_is_written_where_it_stands(self):
        folder = self.new_folder()
        self.shell(folder, "carom run head-on --until 3 --events events")
        events = (folder / "events").read_text()
        self.assertEqual(len(events.splitlines()), 2)
        for ending in ["- >>", "/dev/stdout >>", "/dev/stderr 2>>", "/dev/fd/5 5>>", "log >>"]:
            for flags in "", "--checkpoint run":
                (folder / "log").write_text("earlier\n")
                self.shell(folder, f"rm -f run; carom run head-on --until 3 {flags} --events {ending} log")
                self.assertTrue((folder / "log").read_text().startswith("earlier\n" + events), ending)
        self.shell(folder, "(echo first; carom run head-on --until 3 --json --events /dev/stdout; echo last) > log")
        log = (folder / "log").read_text()
        self.assertEqual(json.loads(log.removeprefix("first\n" + events).removesuffix("last\n"))["time"], 3)

    def test_a_dash_is_standard_output_with_nothing_else_in_it(self):
        folder = self.new_folder()
        piped = self.shell(folder, "carom run head-on --until 1 -o - | carom run - --until 2 --every 0.5 -o -")
        self.assertEqual([row.split(",")[0] for row in piped.stdout.splitlines()[::2]], ["time", "1", "1.5", "2"])
        self.assertEqual(self.shell(folder, "carom run head-on --until 1 -o - --events -").returncode, 2)
        self.assertEqual(list(folder.iterdir()), [])

    def test_a_closed_pipe_loses_no_other_output(self):
        folder = self.new_folder()
        ended = self.shell(folder, "carom run gas --until 1e5 --every 1 -o - -o a.json | head -n 1000")
        self.assertIn("writing failed", ended.stderr)
        self.assertEqual([file.name for file in folder.iterdir()], ["a.json"])


def written_to(file):
    try:
        return file.stat().st_size > 0
    except FileNotFoundError:  # the trial of whether the folder can be written to
        return False


if __name__ == "__main__":
    unittest.main()
