"""Telling whether a Dask cluster is still there. Its futures may never end once it is not."""

import time
from concurrent.futures import Executor

#: In seconds. A client that has lost its scheduler tries to connect again.
_RECONNECTION = 5


def is_lost(executor: Executor | None) -> bool:
    """False for any other executor, which says so itself."""
    client = getattr(executor, "_client", None)
    if client is None or not hasattr(client, "scheduler_comm"):
        return False
    deadline = time.monotonic() + _RECONNECTION
    while client.status == "connecting" and time.monotonic() < deadline:
        time.sleep(0.05)
    stream = client.scheduler_comm
    if client.status != "running" or stream is None or stream.closed():
        return True
    try:
        client.nthreads(callback_timeout=client._timeout)
    except Exception:
        return True
    return False
