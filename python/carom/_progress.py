"""A progress bar that suits a terminal and a notebook alike."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

Progress: TypeAlias = bool | Callable[[float], object]
"""True for a bar, or a function that is told the share that is done."""

_WIDTH = 20


@contextmanager
def reporting(progress: Progress) -> Iterator[Callable[[float], object]]:
    if callable(progress):
        yield progress
        return
    if not progress:
        yield lambda share: None
        return
    start = due = time.monotonic()

    def draw(share: float) -> None:
        nonlocal due
        now = time.monotonic()
        if now < due and share < 1:
            return
        due = now + 0.1
        minutes, seconds = divmod(int((now - start) * (1 - share) / share), 60) if share > 1e-9 else (0, 0)
        left = f"{minutes}:{seconds:02} left" if minutes or seconds else ""
        print(
            f"\r[{'#' * int(share * _WIDTH):<{_WIDTH}}] {share:4.0%}  {left:<14}", end="", file=sys.stderr, flush=True
        )

    try:
        yield draw
    finally:
        print(file=sys.stderr)
