"""Triangle meshes from files."""

from collections.abc import Mapping
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Floats, PathLike, file_name, number


class Mesh(TypedDict):
    """The keys of a body whose shape is a mesh: `scene.add_body(shape="mesh", **mesh)`."""

    vertices: Floats
    triangles: NDArray[np.int64]


def read_mesh(path: PathLike, scale: float = 1) -> Mesh:
    """Reads an OBJ or STL file, and multiplies its coordinates by `scale`."""
    vertices, triangles = _core.read_mesh(file_name(path), number("scale", scale, 0, above=True))
    return {"vertices": vertices.reshape(-1, 3), "triangles": triangles.reshape(-1, 3).astype(np.int64)}


def with_own_mesh(body: Any) -> Any:
    """A dict has no folder, so a file that it names is read here, from the working one."""
    if not isinstance(body, Mapping) or "file" not in body or "vertices" in body:
        return body
    return {key: value for key, value in body.items() if key != "file"} | dict(read_mesh(body["file"]))
