"""Spreading work over local cores, or over a Dask cluster, with results in order."""

import os
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

lazy from joblib import Parallel, delayed, parallel_config

from ..errors import EarlyGuessError, needs_extra

_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    """``count`` local workers (0 for one per core), or those of a Dask ``scheduler``."""

    count: int = 0
    scheduler: str | None = None

    def map[Item, Result](
        self,
        work: Callable[[Any, Item], Result],
        shared: Any,
        items: Iterable[Item],
        *,
        processes: bool = False,
    ) -> Iterator[Result]:
        """``work(shared, item)`` for each item. Only a few are in flight, so memory stays flat.

        Threads suit compiled scoring; ask for ``processes`` for work that holds global state.
        """
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        count = self.count or cores or 1
        if self.scheduler:
            yield from self._on_dask(work, shared, items)
        elif count == 1:
            yield from (work(shared, item) for item in items)
        elif processes:
            yield from _in_processes(work, shared, items, count)
        else:
            with ThreadPoolExecutor(count) as threads:
                yield from _in_order(
                    lambda item: threads.submit(work, shared, item), items, count + 1
                )

    def _on_dask[Item, Result](
        self, work: Callable[[Any, Item], Result], shared: Any, items: Iterable[Item]
    ) -> Iterator[Result]:
        with needs_extra("dask", "Using a scheduler"):
            from distributed import Client, KilledWorker
        try:
            client: Any = Client(self.scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
            client.wait_for_workers(1, timeout=6 * _CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise EarlyGuessError(
                f"Cannot use the Dask scheduler at {self.scheduler}: {error}"
            ) from None
        with client:
            # As a task, not scattered: the scheduler can then give it again after a worker dies.
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                held = client.submit(_unwrap, lambda: shared, pure=False)
            ahead = 4 * sum(client.nthreads().values())
            try:
                yield from _in_order(
                    lambda item: client.submit(_call, work, held, lambda: item, pure=False),
                    items,
                    ahead,
                )
            except KilledWorker:
                raise EarlyGuessError("A task killed every worker that ran it: memory?") from None


def _in_processes[Item, Result](
    work: Callable[[Any, Item], Result], shared: Any, items: Iterable[Item], count: int
) -> Iterator[Result]:
    """Unlike the standard library's, joblib's workers do not run the caller's script again."""
    with parallel_config("loky", inner_max_num_threads=1):
        # With no max_nbytes, nothing of the user's data is written to a temporary file.
        pool = Parallel(count, return_as="generator", batch_size=1, max_nbytes=None)
        results = pool(delayed(work)(shared, item) for item in items)
    try:
        for result in results:  # noqa: UP028 (`yield from` would close it, with a warning)
            yield result
    finally:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            results.close()


# Values travel inside functions, so that Dask does not search long lists of texts for its own keys.
def _unwrap(value: Callable[[], Any]) -> Any:
    return value()


def _call(work: Callable[[Any, Any], Any], shared: Any, item: Callable[[], Any]) -> Any:
    return work(shared, item())


def _in_order[Item](
    submit: Callable[[Item], Any], items: Iterable[Item], ahead: int
) -> Iterator[Any]:
    waiting: deque[Any] = deque()
    try:
        for item in items:
            waiting.append(submit(item))
            if len(waiting) >= ahead:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()
