"""ASE reads Carom's extended XYZ, and Carom reads ASE's. Usage: ase_test.py CAROM"""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from ase import Atoms
from ase.build import bulk, fcc100, molecule, nanotube
from ase.data import chemical_symbols
from ase.io import extxyz
from numpy.testing import assert_allclose, assert_array_equal

CAROM = sys.argv.pop(1)

ROOM = {
    "domain": {"min": [-1, 0, 2], "max": [9, 8, 7], "periodic": [True, False, True]},
    "bodies": [
        {"name": "big one", "radius": 1, "mass": 3, "position": [2, 2, 4], "velocity": ["1/3", 1, 0.25]},
        {"name": "small", "radius": 0.25, "mass": 0.1, "position": [6, 5, 4], "velocity": [-7, 1e-9, 2]},
    ],
}


def column(scene, key, default=None):
    return np.array([body.get(key, default) for body in scene["bodies"]], dtype=float)


class WithFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def carom(self, *arguments, status=0):
        done = subprocess.run([CAROM, "run", *arguments], cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr

    def state(self, scene, *flags, until=0):
        self.carom(scene, "--until", str(until), "-o", "state.json", *flags)
        return json.loads((self.folder / "state.json").read_text())

    def read(self, name):
        with (self.folder / name).open() as file:
            return list(extxyz.read_extxyz(file, index=slice(None)))

    def write(self, *frames):
        with (self.folder / "ase.xyz").open("w") as file:
            extxyz.write_extxyz(file, list(frames))
        return "ase.xyz"

    def room_frames(self):
        (self.folder / "room.json").write_text(json.dumps(ROOM))
        self.carom("room.json", "--until", "2", "--every", "0.5", "-o", "room.xyz")
        return self.read("room.xyz")


class AseReadsCarom(WithFolder):
    def test_every_frame_with_every_bit(self):
        frames = self.room_frames()
        self.assertEqual([atoms.info["Time"] for atoms in frames], [0, 0.5, 1, 1.5, 2])
        for atoms in frames:
            state = self.state("room.json", until=atoms.info["Time"])
            assert_array_equal(atoms.cell, np.diag([10, 8, 5]))
            assert_array_equal(atoms.info["Origin"], [-1, 0, 2])
            assert_array_equal(atoms.pbc, [True, False, True])
            assert_array_equal(atoms.arrays["radius"], [1, 0.25])
            assert_array_equal(atoms.get_masses(), [3, 0.1])
            assert_array_equal(atoms.arrays["mass"], [3, 0.1])  # the name that OVITO knows
            assert_array_equal(atoms.positions, column(state, "position"))
            assert_array_equal(atoms.arrays["velo"], column(state, "velocity"))
            assert_allclose(atoms.get_velocities(), column(state, "velocity"), rtol=3e-16)

    def test_a_gas_of_disks(self):
        self.carom("gas", "--until", "0.1", "-o", "gas.xyz")
        (atoms,) = self.read("gas.xyz")
        assert_array_equal(atoms.pbc, [True, True, False])
        assert_allclose(atoms.get_kinetic_energy(), len(atoms), rtol=1e-12)  # at kT = 1

    def test_solids_with_no_cell(self):
        self.carom("tumbling-book", "--until", "1", "-o", "book.xyz")
        (atoms,) = self.read("book.xyz")
        self.assertFalse(atoms.pbc.any())
        assert_allclose(np.linalg.norm(atoms.arrays["orientation"]), 1)


class CaromReadsAse(WithFolder):
    def test_its_own_frames_written_again(self):
        frames = self.room_frames()
        state = self.state(self.write(*frames), until=2)
        self.assertEqual(state["domain"], ROOM["domain"])
        assert_allclose(column(state, "position"), frames[-1].positions, atol=1e-8)
        assert_allclose(column(state, "velocity"), frames[-1].get_velocities(), atol=1e-8)
        assert_array_equal(column(state, "radius"), [1, 0.25])

    def test_velocities_changed_in_ase_are_not_passed_over(self):
        atoms = self.room_frames()[0]
        atoms.set_velocities([[1, 2, 3], [4, 5, 6]])
        self.assertIn('del atoms.arrays["velo"]', self.carom(self.write(atoms), "--until", "0", status=2))
        del atoms.arrays["velo"]
        assert_allclose(column(self.state(self.write(atoms)), "velocity"), [[1, 2, 3], [4, 5, 6]])

    def test_masses_changed_in_ase_are_not_passed_over(self):
        atoms = self.room_frames()[0]
        atoms.set_masses([5, 7])
        self.assertIn('del atoms.arrays["velo"]', self.carom(self.write(atoms), "--until", "0", status=2))
        del atoms.arrays["velo"]
        assert_array_equal(column(self.state(self.write(atoms)), "mass"), [5, 7])

    def test_atoms_fly_freely_where_the_cell_is_not_periodic(self):
        boxed = molecule("C6H6", cell=[10, 10, 10])
        for atoms in fcc100("Cu", (2, 2, 3)), fcc100("Cu", (2, 2, 1)), nanotube(3, 0), boxed:
            atoms.set_velocities([np.where(atoms.pbc, 0, -2)] * len(atoms))
            state = self.state(self.write(atoms), "--radius", "0.5", until=50)
            self.assertEqual(state.get("domain", {}).get("periodic", [False] * 3), atoms.pbc.tolist())
            assert_allclose(column(state, "position"), atoms.positions + 50 * atoms.get_velocities(), atol=1e-6)

    def test_an_ordinary_crystal_needs_only_a_radius(self):
        first = bulk("Ar", cubic=True).repeat(2)
        last = first.copy()
        last.translate([0.1, 0.2, 0.3])
        last.set_velocities(np.random.default_rng(1).normal(size=(len(last), 3)))
        last.info.update(remark='no " radius=9 here', relaxed=True, settings={"cutoff": "a=b"})
        name = self.write(first, last)
        self.assertIn("--radius", self.carom(name, "--until", "0", status=2))
        state = self.state(name, "--radius", "1.7")
        assert_array_equal(column(state, "radius"), 1.7)
        assert_allclose(state["domain"]["max"], last.cell.lengths())
        assert_allclose(column(state, "position"), last.positions, atol=1e-8)
        assert_allclose(column(state, "velocity"), last.get_velocities(), atol=1e-8)
        last.info["radius"] = 1.7
        self.assertEqual(self.state(self.write(last)), state)

    def test_every_element_has_the_mass_that_ase_assumes(self):
        atoms = Atoms(chemical_symbols, [[3 * i, 0, 0] for i in range(len(chemical_symbols))])
        atoms.set_momenta([[0, 1, 0]] * len(atoms))
        assert_array_equal(column(self.state(self.write(atoms), "--radius", "1"), "mass", 1), atoms.get_masses())

    def test_a_flat_cell_is_two_dimensional(self):
        atoms = Atoms("H2", [[1, 1, 0], [3, 2, 0]], cell=[5, 4, 0], pbc=[True, True, False])
        atoms.new_array("radius", np.array([0.5, 0.7]))
        state = self.state(self.write(atoms))
        self.assertEqual(state["domain"]["max"], [5, 4])
        assert_array_equal(column(state, "radius"), [0.5, 0.7])

    def test_a_slanted_cell_is_refused(self):
        self.assertIn("slanted", self.carom(self.write(bulk("Cu")), "--until", "0", "--radius", "1", status=2))


if __name__ == "__main__":
    unittest.main()
