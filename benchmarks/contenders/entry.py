"""`python -m benchmarks.contenders.NAME WORK FILE` prints a work's figures as its last line."""

import json
import statistics
import sys
import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Figures = dict[str, Any]
SHELF, LONG_SHELF = 10, 20
BOOK_NEIGHBOURS, READER_NEIGHBOURS = 100, 50


class Ratings(NamedTuple):
    """Readers and books are numbered from 0. `sample` is the readers to rank for."""

    readers: NDArray[np.int32]
    books: NDArray[np.int32]
    stars: NDArray[np.float32]  # NaN where there are none.
    sample: NDArray[np.int32]

    def matrix(self) -> sparse.csr_matrix:
        """(readers, books), with a 1 for each rating."""
        return sparse.csr_matrix((np.ones_like(self.stars), (self.readers, self.books)))


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def median_seconds(rank: Callable[[Any], Any], readers: Iterable[Any]) -> float:
    return statistics.median(timed(lambda each=each: rank(each))[1] for each in readers)


def main(*works: Callable[[Ratings], Figures]) -> None:
    work = {work.__name__: work for work in works}[sys.argv[1]]
    print(json.dumps(work(Ratings(**np.load(sys.argv[2])))))
