"""Checks of what callers pass, so that bad input is a ValueError that names the argument."""

import importlib
import math
import os
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
"""An array of doubles."""
PathLike: TypeAlias = str | os.PathLike[str]
"""The name of a file or a folder."""


def floats(name: str, value: Any) -> Floats:
    """Returns a new array."""
    try:
        if np.iscomplexobj(value) or value is None:
            raise TypeError("those are not real")
        return np.array(value, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be real numbers, in rows of one length: {error}.") from None


def in_space(name: str, value: Any, dimension: int) -> list[float]:
    """A vector of the scene, with three components."""
    parts = components(name, value)
    if not isinstance(parts, list) or len(parts) != dimension:
        raise ValueError(f"{name} must have {dimension} components.")
    return [*parts, 0][:3]


def components(name: str, value: Any) -> float | list[float]:
    """A number or a list of them. Plain ones are spared the cost of an array."""
    if type(value) is float or (type(value) is int and abs(value) < 2**53):
        return value
    if type(value) in (tuple, list) and all(type(each) is float for each in value):
        return list(value)
    array = floats(name, value)
    if array.ndim > 1:
        raise ValueError(f"{name} has the shape {array.shape}, but must be a number or a list of components.")
    listed: float | list[float] = array.tolist()
    return listed


def number(name: str, value: Any, least: float = -math.inf, *, above: bool = False) -> float:
    try:
        result = float(value)
    except (TypeError, ValueError, OverflowError):
        result = math.nan
    if not (result > least if above else result >= least) or math.isinf(result):
        bound = "" if math.isinf(least) else f" above {least:g}" if above else f" of at least {least:g}"
        raise ValueError(f"{name} is {value!r:.60}, but must be a finite number{bound}.")
    return result


def whole_number(name: str, value: Any, least: int = 0) -> int:
    """Takes 1e6 too."""
    result = number(name, value, least)
    if result != int(result) or result > 1e15:
        raise ValueError(f"{name} is {value!r:.60}, but must be a whole number from {least} to 1e15.")
    return int(result)


def file_name(path: Any) -> bytes:
    try:
        name = os.fsencode(path)
    except (TypeError, UnicodeError):
        name = b""
    if not name or b"\0" in name:
        raise ValueError(f"{path!r:.60} is not the name of a file.")
    return name


def has_ending(path: Any, ending: str) -> bool:
    return file_name(path).lower().endswith(ending.encode())


def optional_module(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        package = name.partition(".")[0]
        raise ImportError(f"this needs the package {package}. Run: pip install {package}") from error
