"""Many scenes, on many cores or a cluster."""

from __future__ import annotations

import functools
import hashlib
import inspect
import json
import os
import pickle
import warnings
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Any

from ._arguments import PathLike, number, whole_number
from ._digest import code_digest
from ._dispatch import Dispatcher, local_cores
from ._journal import Journal, decode, encode
from ._progress import Progress, reporting
from ._resolve import resolve
from ._result import Result
from ._scene import Scene, text_of
from ._world import World


@dataclass(frozen=True)
class Outcome:
    """How one scene of a sweep ended: with a `result`, or else with the text of an `error`."""

    result: Any = None
    error: str | None = None

    @property
    def ok(self) -> bool:
        """Whether it ended without an error."""
        return self.error is None


def _play(scene: Mapping[str, Any], duration: float | None, collisions: int | None, warmup: float) -> Result:
    if duration is None and collisions is None:
        return resolve(scene)
    world = World(scene)
    if warmup:
        world.advance(warmup)
        world.restart_averages()
    world.advance(duration, collisions=collisions)
    return world.result()


def _describe(error: BaseException) -> str:
    return str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}"


def _attempt(job: Callable[[Any], Any], case: Any) -> dict[str, Any]:
    """Runs on a worker."""
    try:
        return {"value": encode(job(case))}
    except (Exception, SystemExit) as error:
        return {"error": _describe(error)}


def _portable(scene: Any) -> Any:
    """A file is read here, since a worker may not have it."""
    return json.loads(text_of(scene if isinstance(scene, Mapping) else Scene.load(scene)))


def _identity(job: Any) -> Any:
    """A job's name and settings. Its code has a digest of its own."""
    if isinstance(job, functools.partial):
        return [_identity(job.func), encode(job.args), encode(dict(sorted(job.keywords.items())))]
    if job is _play:
        return "carom"
    return getattr(job, "__qualname__", type(job).__qualname__)


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]


def _is_told_by_name(job: Any) -> bool:
    """Unlike a lambda, a closure or an object, of which many have the same name."""
    if isinstance(job, functools.partial):
        return _is_told_by_name(job.func)
    return "<" not in getattr(job, "__qualname__", "<") and not inspect.ismethod(job)


def _job_of(job: Any, duration: Any, collisions: Any, warmup: Any) -> Callable[[Any], Any]:
    if job is not None:
        if not callable(job) or (duration, collisions, warmup) != (None, None, 0):
            raise ValueError("job must be a function, and then takes the place of duration, collisions and warmup.")
        chosen: Callable[[Any], Any] = job
        return chosen
    if warmup and duration is None and collisions is None:
        raise ValueError("a warmup needs a duration or collisions to follow it.")
    return functools.partial(
        _play,
        duration=None if duration is None else number("duration", duration, 0),
        collisions=None if collisions is None else whole_number("collisions", collisions),
        warmup=number("warmup", warmup, 0),
    )


def _checked_executor(executor: Any, job: Callable[[Any], Any]) -> Executor | None:
    if executor is None:
        try:
            pickle.dumps(job)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise ValueError(
                f"job must be a function at the top level of a module, to reach other processes: {error}"
            ) from None
        return None
    given: Executor = executor.get_executor(pure=False) if hasattr(executor, "get_executor") else executor
    if not hasattr(given, "submit"):
        raise ValueError(f"executor is {executor!r:.60}, but must be one of concurrent.futures, or a Dask client.")
    return given


def sweep(
    scenes: Iterable[Any],
    job: Callable[[Any], Any] | None = None,
    *,
    duration: float | None = None,
    collisions: int | None = None,
    warmup: float = 0,
    executor: Any = None,
    workers: int | None = None,
    output: PathLike | None = None,
    retries: int = 2,
    progress: Progress = False,
) -> list[Outcome]:
    """Resolves or runs many scenes, and returns an `Outcome` for each, in their order.

    Results are the same wherever they ran. A scene that fails gives its error, and a warning counts those.

    Args:
        scenes: Files, examples' names or dicts. With a `job`, whatever that takes, such as angles or seeds.
        job: A function to call on each instead. It may take and return numbers, text, lists, dicts, arrays and
            results.
        duration: Run each scene as `World.advance` does, for this long or for so many `collisions`. With neither,
            each is resolved.
        warmup: The time to run first, before the averages start.
        executor: Any of `concurrent.futures`, or a Dask client. Without it, processes on this machine.
        workers: How many of those. By default, one for each core.
        output: A file that takes each outcome as it comes. Scenes that have succeeded in it are not run again,
            unless the job has changed.
        retries: How often to run a scene again whose worker was lost.
        progress: True for a bar, or a function that is told the share that is done.
    """
    if isinstance(scenes, str | bytes | os.PathLike | Mapping) or not isinstance(scenes, Iterable):
        raise ValueError("scenes must be a list, or another iterable, with a scene in each place.")
    work = _job_of(job, duration, collisions, warmup)
    dispatcher = Dispatcher(
        _checked_executor(executor, work),
        local_cores() if workers is None else whole_number("workers", workers, 1),
        whole_number("retries", retries),
    )
    cases = list(scenes)
    entries: dict[int, dict[str, Any]] = {}
    for index, case in enumerate(cases if job is None else []):
        try:
            cases[index] = _portable(case)
        except ValueError as error:
            entries[index] = {"error": str(error)}

    with ExitStack() as stack:
        journal = None if output is None else stack.enter_context(closing(Journal(output)))
        if journal:
            name, code = _identity(work), None if job is None else code_digest(job)
            if code and _is_told_by_name(job):
                journal.adopt(_digest(name), code)
            digests = {index: _digest([name, encode(case)]) for index, case in enumerate(cases) if index not in entries}
            entries |= {index: {"value": value} for index, value in journal.take(digests, code).items()}
        left = [index for index in range(len(cases)) if index not in entries]
        report = stack.enter_context(reporting(progress))
        stack.enter_context(closing(dispatcher))
        for place, entry in dispatcher.run([functools.partial(_attempt, work, cases[index]) for index in left]):
            index = left[place]
            entries[index] = (
                {"error": f"no worker finished it. {_describe(entry)}"} if isinstance(entry, BaseException) else entry
            )
            if journal:
                journal.add(
                    {"index": index, "digest": digests[index], **({"code": code} if code else {}), **entries[index]}
                )
            report(len(entries) / len(cases))
        if not left:
            report(1)

    outcomes = [
        Outcome(decode(entries[index].get("value")), entries[index].get("error")) for index in range(len(cases))
    ]
    if failed := [index for index, outcome in enumerate(outcomes) if not outcome.ok]:
        first = f"The first was number {failed[0]}: {outcomes[failed[0]].error}"
        warnings.warn(f"{len(failed)} of {len(cases)} scenes failed. {first}", RuntimeWarning, stacklevel=2)
    return outcomes
