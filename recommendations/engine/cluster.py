"""Blocks on a Dask cluster. Whatever it fails to compute is computed here."""

import hashlib
import logging
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .blocks import Block, Pending, Threads, keep_blas_to_one_thread
from .tables import Arrays

if TYPE_CHECKING:
    from distributed import Client

logger = logging.getLogger(__name__)

FEWEST_BLOCKS = 4  # Fewer are not worth sending their arrays for.
CONNECT_SECONDS = 5
BLOCK_SECONDS = 120  # A block takes about a second at most. This long means that it is stuck.


def _digest_of_source() -> str:
    files = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


# During an upgrade, a worker of another release might compute other numbers.
RELEASE = _digest_of_source()


def run_block(release: str, block: Block, given: Arrays, number: int) -> Arrays:
    """On a Dask worker."""
    if release != RELEASE:
        raise RuntimeError("A Dask worker runs another release of Grundy")
    keep_blas_to_one_thread("building")
    return block(given, number)


def _connect(address: str) -> "Client":
    try:
        from distributed import Client
    except ImportError as error:
        raise RuntimeError("Grundy was installed without its `dask` extra") from error
    client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False, direct_to_workers=True)
    if not client.nthreads():
        client.close()
        raise RuntimeError(f"The scheduler at {address} has no workers")
    return client


def _submit(client: "Client", block: Block, given: Arrays, count: int) -> list[Future[Arrays]]:
    """Each worker gets the arrays once, and a task only names them."""
    [shared] = client.scatter([given], broadcast=True, hash=False, timeout=CONNECT_SECONDS)
    executor = client.get_executor(pure=False)
    return [executor.submit(run_block, RELEASE, block, shared, n) for n in range(count)]


class Cluster(Threads):
    """After its first failure it is plain `Threads`, and `fault` says why."""

    def __init__(self, address: str, threads: int = 0) -> None:
        super().__init__(threads)
        self.fault, self.blocks_computed = "", 0
        self._client: Client | None = None
        try:
            self._client = _connect(address)
        except Exception as error:  # Dask has no one kind of error.
            self._give_up(error)

    def start(self, block: Block, given: Arrays, count: int) -> Pending[list[Arrays]]:
        if self._client and count >= FEWEST_BLOCKS and not self.fault:
            try:
                futures = _submit(self._client, block, given, count)
            except Exception as error:
                self._give_up(error)
            else:
                return partial(self._gather, partial(block, given), futures)
        return super().start(block, given, count)

    def summary(self) -> dict[str, Any]:
        return {"cluster_blocks": self.blocks_computed, "cluster_fault": self.fault}

    def close(self) -> None:
        super().close()
        if self._client:
            self._client.close()

    def _gather(self, work: partial[Arrays], futures: list[Future[Arrays]]) -> list[Arrays]:
        results: dict[int, Arrays] = {}
        for number, future in enumerate(futures):
            try:
                results[number] = future.result(0 if self.fault else BLOCK_SECONDS)
            except Exception as error:
                self._give_up(error)
        self.blocks_computed += len(results)
        missing = [number for number in range(len(futures)) if number not in results]
        results.update(zip(missing, self.start_here(work, missing)(), strict=True))
        return [results[number] for number in range(len(futures))]

    def _give_up(self, error: Exception) -> None:
        if not self.fault:
            self.fault = str(error) or "It did not finish the work that it was given"
            logger.warning("Building without the Dask cluster: %s", self.fault)
