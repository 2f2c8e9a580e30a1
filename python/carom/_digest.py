"""A digest of what a job computes, which is the same in every process."""

import dis
import hashlib
import importlib.util
import json
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from copyreg import dispatch_table
from functools import cached_property, partial
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

_LIBRARIES = (
    sysconfig.get_path("stdlib"),
    site.getusersitepackages(),
    *site.getsitepackages(),
    str(Path(__file__).parent),
)
#: What Python keeps in a class for itself, and may change at any time.
_BOOKKEEPING = {"__dict__", "__weakref__", "__module__", "__slotnames__", "__firstlineno__", "_abc_impl"}
_LOADS = {"LOAD_GLOBAL", "LOAD_NAME"}


def _hash(parts: Any) -> str:
    return hashlib.sha256(parts if isinstance(parts, bytes) else json.dumps(parts).encode()).hexdigest()[:32]


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


class _Walk:
    """Follows the user's own code and all that it refers to. Installed libraries count by name alone."""

    def __init__(self, job: Any) -> None:
        while isinstance(job, partial):
            job = job.func
        self._own_package = str(getattr(job, "__module__", "")).partition(".")[0]
        #: Those that are being described, by id, with their depth.
        self._open: dict[int, int] = {}
        #: Each is kept with its digest, so that its id stays its own.
        self._done: dict[int, tuple[Any, str]] = {}
        #: All that the code so far names. Only these attributes of a module count.
        self._names: list[str] = []

    def digest(self, value: Any) -> str:
        if value is None or type(value) in (bool, float, complex, str):
            return repr(value)
        if type(value) is int:
            return hex(value)
        if type(value) is bytes:
            return _hash(value)
        if id(value) in self._open:
            return f"loop to {self._open[id(value)]}"
        if id(value) in self._done:
            return self._done[id(value)][1]
        self._open[id(value)] = len(self._open)
        digest = _hash([type(value).__name__, [self.digest(part) for part in self._parts(value)]])
        del self._open[id(value)]
        if not isinstance(value, ModuleType):
            self._done[id(value)] = value, digest
        return digest

    def _is_library(self, name: str, file: str | None) -> bool:
        package = name.partition(".")[0]
        if package in (self._own_package, "__main__") and package not in sys.stdlib_module_names:
            return False
        return package in sys.stdlib_module_names if file is None else file.startswith(_LIBRARIES)

    def _is_from_library(self, module_name: str | None) -> bool:
        return self._is_library(str(module_name), getattr(sys.modules.get(str(module_name)), "__file__", None))

    def _parts(self, value: Any) -> list[Any]:
        if type(value) in (list, tuple):
            return list(value)
        if type(value) in (dict, MappingProxyType):
            return [part for pair in value.items() for part in pair]
        if isinstance(value, set | frozenset):
            return sorted(map(self.digest, value))
        if isinstance(value, CodeType):
            signature = value.co_argcount, value.co_kwonlyargcount, value.co_flags, value.co_varnames
            return [value.co_code, value.co_consts, value.co_names, getattr(value, "co_exceptiontable", b""), signature]
        if isinstance(value, FunctionType):
            return self._parts_of_function(value)
        if name := self._name_in_library(value):
            return [name]
        if isinstance(value, MethodType):
            return [value.__func__, value.__self__]
        if isinstance(value, property):
            return [value.fget, value.fset]
        if isinstance(value, cached_property):
            return [value.func]
        if isinstance(value, ModuleType):
            if self._is_from_library(value.__name__):
                return [value.__name__]
            return [{name: vars(value)[name] for name in self._names if name in vars(value)}]
        if isinstance(value, type):
            if self._is_from_library(value.__module__):
                return [value.__module__, value.__qualname__]
            members = {name: member for name, member in vars(value).items() if name not in _BOOKKEEPING}
            return [value.__qualname__, value.__bases__, members]
        return [type(value), self._state_of(value)]

    def _name_in_library(self, value: Any) -> str | None:
        """Such as `random.gauss`, which is a method of an object whose state is new in each process."""
        if not callable(value) or not isinstance(name := getattr(value, "__name__", None), str):
            return None
        for home in getattr(value, "__module__", None), type(getattr(value, "__self__", None)).__module__:
            if getattr(sys.modules.get(str(home)), name, None) is value and self._is_from_library(home):
                return f"{home}.{name}"
        return None

    def _parts_of_function(self, function: FunctionType) -> list[Any]:
        captured = []
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # it has no value yet
                captured.append(cell.cell_contents)
        # A decorator gives its wrapper another's name, but not another's globals.
        if self._is_from_library(function.__globals__.get("__name__")):
            return [function.__module__, function.__qualname__, captured, getattr(function, "__wrapped__", None)]
        named = [step for step in _instructions(function.__code__) if step.opcode in dis.hasname]
        scope = function.__globals__
        read = {s.argval: scope[s.argval] for s in named if s.opname in _LOADS and s.argval in scope}
        imported = [self._source_of(step.argval) for step in named if step.opname == "IMPORT_NAME"]
        outer, self._names = self._names, [step.argval for step in named]
        around = self.digest([function.__defaults__, function.__kwdefaults__, vars(function), captured, read])
        self._names = outer
        return [function.__code__, around, imported]

    def _source_of(self, module_name: str) -> bytes | None:
        """Of a module that a function imports as it runs."""
        with suppress(ImportError, OSError, ValueError):
            spec = importlib.util.find_spec(module_name)
            if spec and spec.origin and not self._is_library(module_name, spec.origin):
                return Path(spec.origin).read_bytes()
        return None

    @staticmethod
    def _state_of(value: Any) -> Any:
        """What a pickle would hold. A lock or an open file has nothing of the kind."""
        try:
            reducer = dispatch_table.get(type(value))
            state = reducer(value) if reducer else value.__reduce_ex__(4)
        except Exception:
            state = None
        if isinstance(state, tuple):
            return [list(part) if isinstance(part, Iterator) else part for part in state]
        return state, getattr(value, "__wrapped__", None)


def code_digest(job: Any) -> str:
    """It changes with the job's code, its defaults, and the values, functions and classes that it refers to."""
    try:
        return _hash(_Walk(job).digest(job))
    except RecursionError:
        raise ValueError(
            "job refers to objects that are nested too deeply to tell it from another in an output. "
            "Make them inside the job."
        ) from None
