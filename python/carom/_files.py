"""Files that the Python side writes."""

import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ._arguments import PathLike, file_name

MOST_BODIES_SHOWN = 5000


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Gives a name to write to. The file takes its place whole or not at all, with the earlier one's permissions."""
    target = Path(os.fsdecode(file_name(path))).resolve()
    if target.exists() and not target.is_file():
        raise ValueError(f"{path}: it is not a regular file.")
    draft = target.with_name(f".carom-{uuid.uuid4().hex}.part")
    earlier = target.stat() if target.exists() else None
    try:
        if earlier:
            target.open("ab").close()
        draft.touch(0o600 if earlier else 0o666)
    except OSError as error:
        raise ValueError(f"{path}: it cannot be written: {error.strerror}.") from None
    try:
        yield draft
        if earlier:
            with suppress(PermissionError):  # only root may give a file away
                os.chown(draft, -1, earlier.st_gid)
                os.chown(draft, earlier.st_uid, -1)
            draft.chmod(earlier.st_mode & (0o777 if draft.stat().st_gid == earlier.st_gid else 0o707))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def svg_of(draw: Callable[[], str], body_count: int) -> str | None:
    """For Jupyter, which shows the text instead if it gets None."""
    return draw() if 0 < body_count <= MOST_BODIES_SHOWN else None
