"""Joints that a program drives, and queries."""

import math
import pickle
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

import carom


def test_a_joint_is_added_driven_and_removed():
    world = carom.World({"bodies": [{"name": "wheel", "radius": 0.5}]})
    world.add_joint("pin", "wheel", point=(0, 0), name="axle")
    world.set_joint_force("axle", 0.25)
    world.advance(1)
    assert world.joint_state("axle") == pytest.approx((1, 2))
    world.set_motor(world.joint_id("axle"), 0, 1)
    world = pickle.loads(pickle.dumps(world))
    world.advance(1)
    assert world.result().joints[0]["name"] == "axle"
    assert world.joint_state(0).position == pytest.approx(1.25)
    world.remove_joint("axle")
    world.apply_impulse("wheel", (0, 1), (0.5, 0))
    assert_allclose([*world.velocities[0], world.spins[0]], [0, 1, 4], atol=1e-9)
    with pytest.raises(ValueError, match="no joint 'axle'"):
        world.joint_state("axle")


def test_queries_see_changes_in_place():
    world = carom.World(
        {"bodies": [{"radius": 1}, {"name": "crate", "shape": "box", "size": [2, 2], "position": [5, 0]}]}
    )
    world.positions[1] = 6, 0
    hit = carom.cast_ray(world, (-3, 0), (1, 0), ignore=[0])
    assert (hit.body, hit.distance, list(hit.normal)) == (1, 8, [-1, 0])
    assert carom.cast_shape(world, {"radius": 0.5, "position": [6, 5]}, (0, -1)).distance == 3.5
    assert carom.cast_ray(world, (-3, 0), (1, 0), 1) is None
    assert carom.bodies_at(world, (6.5, 0.5)) == [1]
    assert carom.bodies_in(world, {"shape": "box", "size": [5, 1], "position": [3, 0]}) == [0, 1]
    assert carom.proximity(world, 0, "crate").distance == 4


def test_walls_and_joints_are_not_taken_for_bodies():
    joint = {"type": "pin", "bodies": ["0"], "point": [1, 1]}
    room = {"min": [0, 0], "max": [4, 4]}
    world = carom.World({"domain": room, "bodies": [{"radius": 0.5, "position": [1, 1]}], "joints": [joint]})
    wall = carom.cast_ray(world, (1, 0.1), (0, 1), ignore=0).body
    assert carom.proximity(world, 0, wall).distance == carom.proximity(world, 0, "y-max").distance == 2.5
    with pytest.raises(ValueError, match="names a joint"):
        world.remove_body(world.joint_id(0))


def test_a_mesh_file_is_read_and_outlives_its_file():
    Path("ramp.obj").write_text("v -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\n")
    assert carom.read_mesh("ramp.obj", scale=2)["vertices"][2].tolist() == [0, 18, 0]
    puck = {"shape": "cylinder", "radius": 1, "length": 1, "position": [0, 0, 2.5], "velocity": [0, 0, -1]}
    saved = pickle.dumps(carom.World({"bodies": [puck, {"shape": "mesh", "file": "ramp.obj"}]}))
    Path("ramp.obj").unlink()
    world = pickle.loads(saved)
    world.advance(3)
    assert_allclose(world.positions[0], [0, 0, 1.5], atol=1e-8)


def test_a_ball_under_drag_enters_and_leaves_a_sensor():
    gate = {"radius": 0.5, "position": [2, 0], "fixed": True, "sensor": True}
    world = carom.World({"bodies": [{"radius": 0.5, "velocity": [4, 0]}, gate]}, events=True)
    world.set_drag(0, linear=1)
    world.advance(5)
    assert world.events[["enter", "leave"]].tolist() == [(True, False), (False, True)]
    assert_allclose(world.events["time"], [math.log(4 / 3), math.log(4)], atol=1e-7)
