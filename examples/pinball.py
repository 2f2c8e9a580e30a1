"""Plays the pinball table for a minute, at 60 frames a second, and times the frames.

A flipper goes up when the ball enters its zone.
A bumper kicks the ball that hits it, and a drained ball is served again.
"""

import time

import numpy as np

import carom

FRAMES, FRAME_TIME, FRAMES_UP = 3600, 1 / 60, 12
KICK = 0.03
SENSES = {"left": 1, "right": -1}


def main() -> None:
    world = carom.World("pinball", events=True)
    names = world.names
    serve = {"position": world.positions[0].copy(), "velocity": world.velocities[0].copy()}
    raised = dict.fromkeys(SENSES, -FRAMES_UP)
    flips, kicks, balls, seconds = 0, 0, 1, []

    for frame in range(FRAMES):
        start = time.thread_time()
        for side, sense in SENSES.items():
            speed, torque = (30, 0.6) if frame < raised[side] + FRAMES_UP else (-10, 0.05)
            world.set_motor(side, speed=sense * speed, max_force=torque)
        world.advance(FRAME_TIME)

        for event in world.events:
            other = names[event["b"]] if event["a"] == 0 and event["b"] < len(names) else ""
            if other.startswith("bumper"):
                world.apply_impulse("ball", -KICK * event["normal"], world.positions[0])
                kicks += 1
            elif other.endswith("zone") and event["enter"] and frame > raised[other.split()[0]] + 2 * FRAMES_UP:
                raised[other.split()[0]] = frame
                flips += 1
            elif other == "drain" and event["enter"]:
                world.set_state("ball", position=serve["position"], velocity=serve["velocity"] * (1 + balls / 10))
                balls += 1
        del world.events
        seconds.append(time.thread_time() - start)

    print(f"{balls} balls, {flips} flips, {kicks} kicks")
    print(f"a frame takes {1e3 * np.mean(seconds):.3f} ms, and the longest {1e3 * max(seconds):.3f} ms")


if __name__ == "__main__":
    main()
