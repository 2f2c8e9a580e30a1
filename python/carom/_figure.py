"""A scene as flat polygons and lines, seen as in Carom's own pictures."""

import itertools
import json
from typing import Any

import numpy as np

from . import _core
from ._arguments import Floats

_CIRCLE = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_HALF_CIRCLE = np.linspace(-np.pi / 2, np.pi / 2, 17)
_LIGHT = np.array([-0.3, 0.8, 0.5])


def _arc(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


class Figure:
    """`polygons` are in the order of painting. Each has its body's index in `owners`, and a brightness in `lights`."""

    def __init__(self, source: _core.Source) -> None:
        parts = _core.figure(source)
        self.scene: dict[str, Any] = json.loads(parts["scene"])
        self.flat = self.scene["dimension"] == 2
        self._view: Floats = parts["view"].reshape(3, 3)
        self._region: Floats = parts["region"].reshape(2, 3)
        self.links: list[Floats] = list(self.project(parts["links"].reshape(-1, 2, 3)))
        self.walls: list[Floats] = self._domain_edges()
        self.corners: Floats = self.project(np.array(list(itertools.product(*self._region.T))))

        circle = _arc(_CIRCLE)
        shapes = [
            (ball[2:] @ self._view[2], int(ball[0]), self.project(ball[2:]) + ball[1] * circle, 1.0)
            for ball in parts["balls"].reshape(-1, 5)
        ]
        for kind, body, numbers, radius in parts["others"]:
            shape = self._shape(kind, numbers.reshape(-1, 3), radius)
            if shape is not None:
                shapes.append((shape[0], body, *shape[1:]))
        shapes.sort(key=lambda shape: shape[0])
        self.owners: list[int] = [shape[1] for shape in shapes]
        self.polygons: list[Floats] = [shape[2] for shape in shapes]
        self.lights: list[float] = [shape[3] for shape in shapes]

    def project(self, points: Floats) -> Floats:
        return points @ self._view[:2, : points.shape[-1]].T

    def _shape(self, kind: str, points: Floats, radius: float) -> tuple[float, Floats, float] | None:
        """Its depth, outline and light, unless it faces away."""
        depth = float(points.mean(axis=0) @ self._view[2])
        if kind == "plane":
            return self._plane(points[0], points[1] / np.linalg.norm(points[1]))
        if kind == "segment":
            start, end = self.project(points)
            heading = np.arctan2(*(end - start)[::-1]) + _HALF_CIRCLE
            return depth, np.vstack([end + radius * _arc(heading), start - radius * _arc(heading)]), 1
        if kind == "mark":
            return np.inf, self.project(np.vstack([points, points[::-1]])), 1
        if kind == "polygon":
            return depth, self.project(points), 1
        normal = np.cross(points[1] - points[0], points[2] - points[0])
        if not normal.any():
            return None
        facing = self._view @ normal / np.linalg.norm(normal)
        return (depth, self.project(points), 0.8 + 0.2 * float(facing @ _LIGHT)) if facing[2] > 0 else None

    def _plane(self, point: Floats, normal: Floats) -> tuple[float, Floats, float] | None:
        """In 2D all that lies behind it, and in 3D a patch under the scene."""
        middle, extent = self._region.mean(axis=0), self._region[1] - self._region[0]
        foot = middle - ((middle - point) @ normal) * normal
        if self.flat:
            reach = 100 * np.linalg.norm(extent) * np.array([[-normal[1], normal[0], 0], -normal])
            return -np.inf, self.project(foot + np.array([[1, 0], [1, 1], [-1, 1], [-1, 0]]) @ reach), 1
        if normal @ self._view[2] < 1e-6:
            return None
        across = np.cross(normal, np.eye(3)[np.argmin(abs(normal))])
        axes = np.array([across, np.cross(normal, across)]) / np.linalg.norm(across)
        reach = axes * (0.55 * abs(axes) @ extent)[:, np.newaxis]
        return -np.inf, self.project(foot + np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]]) @ reach), 1.1

    def _domain_edges(self) -> list[Floats]:
        domain = self.scene.get("domain")
        if domain is None:
            return []
        corners = np.array(list(itertools.product(*zip(domain["min"], domain["max"], strict=True))), dtype=float)
        return [
            self.project(np.array(pair)) for pair in itertools.combinations(corners, 2) if sum(pair[0] != pair[1]) == 1
        ]

    def vectors(self, key: str) -> Floats:
        """Each body's position or velocity, as it is seen."""
        zero = [0] * self.scene["dimension"]
        rows = [
            zero if body.get("removed") and key == "velocity" else body.get(key, zero)
            for body in self.scene.get("bodies", [])
        ]
        return self.project(np.array(rows, dtype=float).reshape(-1, len(zero)))
