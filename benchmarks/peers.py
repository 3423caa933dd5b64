"""The engine beside LensKit, implicit and RecTools, on the shop's ratings."""

from pathlib import Path

import numpy as np

from benchmarks.contenders.entry import SHELF, Figures, Ratings, median_seconds
from benchmarks.contenders.running import ABSENT, contend, cost, save
from benchmarks.harness import Bench
from benchmarks.rebuilds import routine_rebuild
from recommendations.engine.inputs import Signal
from recommendations.engine.recommender import Recommender
from recommendations.live import live_model
from recommendations.shelves import Viewer
from recommendations.snapshot import take_snapshot

MOST_BOOKS = 30_000  # The peers' EASE is dense: 100,000 books would take 40 GB.
LEAST_EXACT = 0.95


def run(bench: Bench) -> None:
    model = live_model(patient=True).engine
    if model.size > MOST_BOOKS:
        bench.report("the peers", f"skipped: over {MOST_BOOKS:,} books")
        return
    ratings, viewers = _ratings_and_viewers(bench)

    ours, lenskit = (contend(name, "ease", ratings) for name in ("grundy", "lenskit"))
    beside = f"LensKit {cost(lenskit)}; RecTools {cost(contend('rectools', 'ease', ratings))}"
    bench.report("EASE-class book weights", cost(ours), beside, _ratio(ours, lenskit), 1 / 3)
    if lenskit:
        bench.report("the same, memory", "", "LensKit's", _ratio(ours, lenskit, "gigabytes"), 1)

    ours, readers = (contend(name, "reader_neighbours", ratings) for name in ("grundy", "implicit"))
    figures, beside = f"{cost(ours)}, {ours['exact']:.1%} exact", f"implicit {cost(readers)}"
    ratio, short_in = _ratio(ours, readers), "exactness" if ours["exact"] < LEAST_EXACT else ""
    bench.report("50 neighbours for every reader", figures, beside, ratio, 1 / 3, short_in)

    ours, books = routine_rebuild(), contend("implicit", "book_neighbours", ratings)
    three = lenskit and {"seconds": sum(each["seconds"] for each in (lenskit, readers, books))}
    beside = f"LensKit's EASE and implicit's two kNN {three['seconds']:.1f} s" if three else ABSENT
    bench.report("a routine rebuild", cost(ours), beside, _ratio(ours, three), 1 / 2)

    knn, allowed = contend("lenskit", "book_neighbours", ratings), np.ones(model.size, bool)
    ours = {
        "ranking": median_seconds(
            lambda each: Recommender(model, each.history, allowed).recommend("hybrid", SHELF),
            viewers,
        )
    }
    named = {"LensKit's item-kNN": knn, "its EASE": lenskit, "implicit's kNN": books}
    beside = "; ".join(f"{name} {_ranking(each)}" for name, each in named.items() if each)
    ratio = _ratio(ours, knn, "ranking")
    bench.report("ranking one reader, in process", _ranking(ours), beside or ABSENT, ratio, 1 / 2)


def _ratings_and_viewers(bench: Bench) -> tuple[Path, list[Viewer]]:
    """A file for the contenders, and the readers whom it samples as the engine takes them."""
    activity = take_snapshot().activity
    rated = activity.signals == Signal.RATED
    reader_ids, readers = np.unique(activity.reader_ids[rated], return_inverse=True)
    books = np.unique(activity.book_ids[rated], return_inverse=True)[1]
    sample = [reader for reader in bench.readers(bench.calls) if reader.pk in reader_ids]
    rows = reader_ids.searchsorted([reader.pk for reader in sample])
    ratings = Ratings(readers.astype("i4"), books.astype("i4"), activity.stars[rated], rows)
    return save(ratings, bench.folder / "ratings.npz"), Viewer.of_readers(sample)


def _ratio(ours: Figures, theirs: Figures | None, figure: str = "seconds") -> float | None:
    return ours[figure] / theirs[figure] if theirs else None


def _ranking(figures: Figures) -> str:
    return f"{figures['ranking'] * 1000:.2f} ms"
