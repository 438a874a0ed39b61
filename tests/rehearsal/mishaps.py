"""Pictures from a robot that is lifted, tipped or hemmed in by other robots."""

import math

import numpy as np

from trainer.rehearsal.optics import MOUNTS, MirrorCamera, Shot


def camera_of(scenario, lift=0.0, tip_deg=0.0, toward_deg=0.0):
    """The view is tipped by `tip_deg`, which is twice the tip of a knocked mirror."""
    camera = MirrorCamera(scenario, MOUNTS[0])
    camera.sizes = camera.sizes._replace(mirror=np.float32(camera.sizes.mirror + lift))
    rays, axis = camera._rays, np.exp(1j * math.radians(toward_deg))
    flat = (rays.ahead + 1j * rays.left) / axis
    upright = (flat.real + 1j * rays.slope) * np.exp(1j * math.radians(tip_deg))
    flat = (upright.real + 1j * flat.imag) * axis
    rays.ahead[:], rays.left[:], rays.slope[:] = np.array([flat.real, flat.imag, upright.imag]) / abs(flat)
    return camera


def anywhere(scenario, rng, crowded=False, middle=False):
    """Any place and heading. In a crowd, the other robots and the ball nearly touch this one.

    With `middle`, it keeps within the 70% of the field's length and width where a robot is usually put down.
    """
    field, radius = scenario.field, scenario.robot.radius
    room = np.array([field.length, field.width]) / 2 + field.margin - radius
    places, others = [], 3
    while len(places) < others + 2:
        place = rng.uniform(-room, room) * (0.7 if middle and not places else 1)
        if places and crowded:
            way = rng.uniform(0, math.tau)
            place = places[0] + radius * rng.uniform(1.25, 3) * np.array([math.cos(way), math.sin(way)])
        gap = radius + (scenario.ball.radius if len(places) > others else radius)
        in_goal = abs(place[0]) > field.length / 2 - radius and abs(place[1]) < field.goal_width / 2 + radius
        if (abs(place) <= room).all() and not in_goal and all(math.dist(place, other) >= gap for other in places):
            places.append(place)
        elif rng.random() < 0.01:  # A corner may have no room for them all.
            places = []
    me, *robots, ball = map(tuple, places)
    scale, light = rng.uniform(0.94, 1.06), rng.uniform(0.85, 1.15)
    return Shot(me, rng.uniform(0, math.tau), ball, robots[:1], robots[1:], scale, light)
