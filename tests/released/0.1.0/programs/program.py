"""Written against release 0.1.0. It must keep working unchanged. It runs in an empty folder."""

from fractions import Fraction

from numpy.testing import assert_allclose

import carom

assert "cradle" in carom.examples() and "cascade" in carom.laws() and carom.__version__

row = carom.Scene(restitution=1)
row.add_ball(position=(0, 0), velocity=(3, 0), radius=0.5, name="a")
row.add_balls(positions=[(1, 0), (2, 0)], velocities=0, radii=0.5, masses=1)
row.save("row.json")

result = carom.resolve(scene=carom.Scene.load("row.json"), law="cascade", trace=True)
assert_allclose(result.velocities, [[0, 0], [0, 0], [3, 0]], atol=1e-12)
assert_allclose([result.energy.before, result.energy.after, result.momentum.after[0]], [4.5, 4.5, 3])
assert (result.law, result.time, result.dimension, result.collisions, result.names[0]) == ("cascade", 0, 2, 2, "a")
assert len(result.contacts) == len(result["trace"]) == len(result.to_dict()["contacts"]) == 2
assert not result.notes and result.residual < 1e-12
assert carom.resolve(row, "simultaneous", exact=True).velocities[0, 0] == Fraction(-1)
assert_allclose(carom.compare(row)["bilateral"].velocities[:, 0], [-1, 2, 2])

hit = carom.impact(mass=[1, 1], jacobian=[[-1, 1]], velocity=[1, 0], restitution=0.5, law="cascade")
assert_allclose([*hit.velocity, *hit.impulse], [0.25, 0.75, 0.75])
rub = carom.solve_friction(response=[[1, 0], [0, 1]], free_speed=[-2, 3], friction=[0.5], dimension=2)
assert rub.converged
assert_allclose(rub.impulse.ravel(), [2, -1])

world = carom.World(row, events=True)
world.advance(duration=1, every=0.5, output="frames.csv")
world.save("row.checkpoint")
assert_allclose(world.events["impulse"], [3, 3])
for other in world.copy(), carom.World("row.checkpoint"):
    other.advance_to(2)
    assert_allclose(other.positions[2], [8, 0])
world.remove_body("a")
world.add_body(name="d", radius=0.5, position=(0, 5), mass=2)
world.velocities[world.index("d")] = 1, 0
world.set_force("d", force=(0, 4))
assert_allclose(list(world.frames(duration=1, every=0.5)), [1, 1.5, 2])
assert_allclose(world.result().positions[-1], [1, 6])

gas = {"gas": {"count": 50, "packing": 0.3}}
fluid = carom.World(gas)
assert fluid.survey(duration=5, every=1)["pair_correlation"]["g"].max() > 1
assert fluid.measurements["pressure"] > 0
assert carom.lyapunov(gas, duration=5, warmup=1)["exponent"] > 0
assert len(carom.random_bytes(count=16, seed=3)) == 16

try:
    carom.resolve({"bodies": [{"radius": -1}]})
except ValueError as error:
    assert "radius" in str(error)
else:
    raise AssertionError("a bad scene was taken")
