"""A sweep's output: a line of JSON for each scene that has ended."""

import json
import math
import os
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from ._arguments import PathLike, file_name
from ._exact import Surd, exact_number, fraction_text
from ._result import Change, Note, Result, note_from
from ._scene import Scene

_HEAD = {"carom sweep": 1}
_TAG = "carom"


def _encode_array(array: np.ndarray[Any, Any]) -> Any:
    if array.dtype.names:
        return {"fields": {name: encode(array[name]) for name in array.dtype.names}, "shape": list(array.shape)}
    return {"type": array.dtype.str, "shape": list(array.shape), "values": encode(array.ravel().tolist())}


def _decode_array(saved: dict[str, Any]) -> Any:
    if "fields" not in saved:
        return np.array(decode(saved["values"]), dtype=saved["type"]).reshape(saved["shape"])
    fields = {name: decode(field) for name, field in saved["fields"].items()}
    depth = len(saved["shape"])
    array = np.empty(saved["shape"], [(name, field.dtype, field.shape[depth:]) for name, field in fields.items()])
    for name, field in fields.items():
        array[name] = field
    return array


#: A tag, the type that it stands for, and the ways there and back. The first that fits is taken.
_KINDS: list[tuple[str, Any, Any, Any]] = [
    ("float", float, repr, float),
    ("exact", Fraction, fraction_text, exact_number),
    ("exact", Surd, str, exact_number),
    ("result", Result, lambda result: list(result._record()), lambda record: Result(*record)),
    ("note", Note, asdict, note_from),
    ("array", np.ndarray, _encode_array, _decode_array),
    ("change", Change, lambda pair: encode(list(pair)), lambda pair: Change(*decode(pair))),
    ("tuple", tuple, lambda items: encode(list(items)), lambda items: tuple(decode(items))),
    ("scene", Scene, lambda scene: encode(dict(scene)), lambda keys: Scene(decode(keys))),
    ("dict", Mapping, lambda pairs: [encode(list(pair)) for pair in pairs.items()], lambda pairs: dict(decode(pairs))),
]


def encode(value: Any) -> Any:
    """As JSON from which `decode` makes it again. Unlike a pickle, that can be read anywhere and runs no code."""
    if isinstance(value, np.generic):
        value = float(value) if isinstance(value, np.floating) else value.item()
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, list):
        return [encode(item) for item in value]
    if type(value) is dict and _TAG not in value and all(isinstance(key, str) for key in value):
        return {key: encode(item) for key, item in value.items()}
    for tag, kind, there, _ in _KINDS:
        if isinstance(value, kind):
            return {_TAG: tag, "value": there(value)}
    raise ValueError(f"a sweep cannot keep {value!r:.60}. Use numbers, text, lists, dicts, arrays and results.")


def decode(saved: Any) -> Any:
    if isinstance(saved, list):
        return [decode(item) for item in saved]
    if not isinstance(saved, dict):
        return saved
    if _TAG not in saved:
        return {key: decode(item) for key, item in saved.items()}
    return {tag: back for tag, _, _, back in _KINDS}[saved[_TAG]](saved["value"])


class Journal:
    """Lines are only ever added, so whatever stops a sweep costs at most the line that it was writing."""

    def __init__(self, path: PathLike) -> None:
        self._path = Path(os.fsdecode(file_name(path)))
        #: The index and value of each scene that succeeded, by its digest and that of its job's code.
        self._values: defaultdict[tuple[str, str | None], list[tuple[int, Any]]] = defaultdict(list)
        #: By a job's name, the code that its outcomes which have none are taken to come from.
        self._adopted: dict[str, str] = {}
        if self._path.exists() and not self._path.is_file():
            raise ValueError(f"{self._path}: it is not a regular file, so a sweep could not resume from it.")
        self._synced = time.monotonic()
        try:
            self._file = self._path.open("a+b")
        except OSError as error:
            raise ValueError(f"{self._path}: it cannot be written: {error.strerror}.") from None
        try:
            self._read()
        except BaseException:
            self._file.close()
            raise

    def _read(self) -> None:
        head = json.dumps(_HEAD).encode() + b"\n"
        self._file.seek(0)
        first = self._file.readline(100)
        if head != first and head.startswith(first):
            self._file.write(head[len(first) :])
            self._file.flush()
            return
        if first.rstrip() != head.rstrip():
            raise ValueError(f"{self._path}: it is not the output of a sweep that this Carom knows. Name another file.")
        line = first
        for line in self._file:
            try:
                entry = json.loads(line)
                if "value" in entry:
                    decode(entry["value"])
                    self._values[entry["digest"], entry.get("code")].append((entry["index"], entry["value"]))
                elif "job" in entry:
                    self._adopted[entry["job"]] = entry["code"]
            except (ValueError, KeyError, TypeError):
                continue  # cut short or damaged, so its scene is run again
        if not line.endswith(b"\n"):
            self._file.write(b"\n")

    def adopt(self, job: str, code: str) -> None:
        """Release 0.1.0 knew a job by its name alone. Those outcomes go to the first code that comes under the name."""
        uncoded = [digest for digest, its_code in self._values if its_code is None]
        if uncoded and job not in self._adopted:
            self._adopted[job] = code
            self.add({"job": job, "code": code})
        for digest in uncoded if self._adopted.get(job) == code else []:
            self._values[digest, code][:0] = self._values.pop((digest, None))

    def take(self, digests: dict[int, str], code: str | None) -> dict[int, Any]:
        """The values that it has, by index. Equal scenes each need their own, since a job may draw random numbers."""
        unused: defaultdict[str, list[Any]] = defaultdict(list)
        taken: dict[int, Any] = {}
        for digest in set(digests.values()):
            for index, value in self._values.get((digest, code), []):
                if digests.get(index) == digest and index not in taken:
                    taken[index] = value
                else:
                    unused[digest].append(value)
        for index, digest in reversed(digests.items()):
            if index not in taken and unused[digest]:
                taken[index] = unused[digest].pop()
        return taken

    def add(self, entry: dict[str, Any]) -> None:
        self._file.write(json.dumps(entry).encode() + b"\n")
        self._file.flush()
        if time.monotonic() > self._synced + 1:
            os.fsync(self._file.fileno())
            self._synced = time.monotonic()

    def close(self) -> None:
        self._file.close()
