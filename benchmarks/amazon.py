"""The engine beside dense EASE on amazon-book, as split for KGAT (Wang et al., 2019)."""

import statistics
from pathlib import Path

import numpy as np

from benchmarks.contenders.entry import Figures, Ratings
from benchmarks.contenders.running import contend, cost, save
from benchmarks.harness import Bench

READERS = 2000
MOST_GIGABYTES = 1.5


def run(bench: Bench, folder: Path) -> None:
    past, hidden = (_histories(folder / name) for name in ("train.txt", "test.txt"))
    sample = bench.random.sample(sorted(past.keys() & hidden.keys()), READERS)
    readers = np.repeat(list(past), [len(books) for books in past.values()])
    books, stars = np.concatenate(list(past.values())), np.full(len(readers), np.nan, np.float32)
    ratings = save(Ratings(readers, books, stars, np.array(sample)), bench.folder / "amazon.npz")

    def recall(figures: Figures) -> float:
        return statistics.fmean(
            np.isin(hidden[reader], shelf).mean()
            for reader, shelf in zip(sample, figures["shelves"], strict=True)
        )

    def outcome(figures: Figures) -> str:
        return f"{cost(figures)}, recall@20 {recall(figures):.3f}"

    ours, dense = (contend(name, "shelves", ratings) for name in ("grundy", "dense"))
    met = {"recall": recall(ours) >= recall(dense), "memory": ours["gigabytes"] < MOST_GIGABYTES}
    short_in = " and ".join(part for part in met if not met[part])
    beside, ratio = f"dense EASE {outcome(dense)}", ours["seconds"] / dense["seconds"]
    bench.report("the engine on amazon-book", outcome(ours), beside, ratio, 1 / 3, short_in)
    routine = ours["routine"]
    bench.report("the same, keeping its ranker", f"{routine:.1f} s", "", routine / dense["seconds"])


def _histories(path: Path) -> dict[int, list[int]]:
    lines = (list(map(int, line.split())) for line in path.read_text().splitlines())
    return {reader: books for reader, *books in lines if books}
