"""Written against release 0.2.0, with what was new in it. It must keep working unchanged."""

import pickle

from numpy.testing import assert_allclose

import carom

found = carom.outcomes("one-hits-two-side-by-side")
assert_allclose(carom.resolve("one-hits-two-side-by-side", gaps=found.gaps[0]).velocities[0, 0], -1 / 8)
assert_allclose(
    carom.impact_saltation(1, [[1]], [-5], 0.8, accelerations=([-10], [-10])).matrix, [[-0.8, 0], [3.6, -0.8]]
)

gate = {"name": "gate", "radius": 0.5, "position": [3, 0], "fixed": True, "sensor": True}
wheel = {"name": "wheel", "radius": 0.5, "position": [0, 5]}
world = carom.World({"bodies": [{"name": "cue", "radius": 0.5, "velocity": [1, 0]}, gate, wheel]}, events=True)
cue = world.body_id("cue")
world.add_joint("pin", "wheel", point=(0, 5), name="axle")
world.set_motor("axle", speed=2, max_force=100)
world.advance(5)
assert_allclose(world.events["time"], [2, 4])
assert world.events["enter"].tolist() == [True, False]

world = pickle.loads(pickle.dumps(world))
assert_allclose(world.joint_state("axle").speed, 2)
world.set_state(cue, position=(0, 0), velocity=(0, 0))
assert_allclose(carom.proximity(world, cue, "wheel").distance, 4)
assert_allclose(carom.cast_ray(world, (0, 2), (0, 1)).distance, 2.5)
world.strike(cue, speed=1)
assert_allclose(world.velocities[0], [1.73 * 10 / 13, 0])
