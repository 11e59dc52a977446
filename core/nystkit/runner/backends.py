"""The three ways to run tasks: in turn, on local workers, and on a dask cluster."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor

from nystkit.bids import StoredRecording
from nystkit.errors import NystkitError, UsageError, describe
from nystkit.runner.task import Request, process, record_failure

Outcome = tuple[StoredRecording, tuple[str, ...]]
"""A recording, and what failed for it."""

_CRASH = "its worker process died: it ran out of memory, or a plugin crashed"
_TASKS_IN_FLIGHT = 1000
"""Enough to keep a large cluster busy, while the scheduler's memory stays bounded."""
_CONNECT_TIMEOUT_S = 15


def outcomes(
    todo: Sequence[StoredRecording], request: Request, jobs: int, scheduler: str | None
) -> Iterator[Outcome]:
    """Process the recordings, and yield each as it ends."""
    if scheduler and todo:
        return _on_cluster(todo, request, scheduler)
    if jobs > 1 and len(todo) > 1:
        return _on_workers(todo, request, min(jobs, len(todo)))
    return (_outcome(stored, request) for stored in todo)


def _outcome(stored: StoredRecording, request: Request) -> Outcome:
    return stored, process(stored, request)


def _on_workers(todo: Sequence[StoredRecording], request: Request, jobs: int) -> Iterator[Outcome]:
    from joblib import Parallel, delayed

    pending = {stored.entities: stored for stored in todo}

    def attempt(batch: list[StoredRecording]) -> Iterator[Outcome]:
        pool: Callable[..., Iterator[Outcome]] = Parallel(
            jobs, return_as="generator_unordered", batch_size=1
        )
        for stored, errors in pool(delayed(_outcome)(stored, request) for stored in batch):
            del pending[stored.entities]
            yield stored, errors

    while pending:
        try:
            yield from attempt(list(pending.values()))
        except BrokenExecutor:
            # One death ends the whole pool. Those that were running go alone, to find the cause.
            for stored in list(pending.values())[:jobs]:
                try:
                    yield from attempt([stored])
                except BrokenExecutor:
                    del pending[stored.entities]
                    yield stored, record_failure(stored, request, _CRASH)


def _on_cluster(
    todo: Sequence[StoredRecording], request: Request, address: str
) -> Iterator[Outcome]:
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError as error:
        raise UsageError(
            "--scheduler needs dask.distributed", "Install nystkit with the extra 'cluster'."
        ) from error
    try:
        client = Client(address, timeout=_CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NystkitError(
            f"no dask scheduler answers at {address} ({error})",
            "Start one with 'dask scheduler', and give the address that it prints.",
        ) from error
    with client:
        waiting, running, ended = iter(todo), {}, as_completed(loop=client.loop)

        def submit(count: int) -> None:
            for stored in itertools.islice(waiting, count):
                future = client.submit(process, stored, request, pure=False)
                running[future.key] = stored
                ended.add(future)

        submit(_TASKS_IN_FLIGHT)
        for future in ended:
            stored = running.pop(future.key)
            try:
                errors = future.result()
            except KilledWorker:
                errors = record_failure(stored, request, _CRASH)
            except Exception as error:
                raise NystkitError(
                    f"the cluster at {address} failed ({describe(error)})",
                    "Check that it is up and that its workers have this nystkit, then run again: "
                    "finished recordings are kept.",
                ) from error
            yield stored, errors
            submit(1)
