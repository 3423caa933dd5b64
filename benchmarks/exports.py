"""Whole-shop exports, beside asking the API for one reader at a time."""

import statistics
from urllib.parse import quote

from benchmarks.harness import WARM_UP_CALLS, Bench
from bookstore.readers.models import Reader


def run(bench: Bench) -> None:
    paths = [
        f"/api/v1/readers/{quote(reader.external_id, safe='')}/recommendations/"
        for reader in bench.readers(WARM_UP_CALLS + bench.calls)
    ]
    calls = [bench.answer(bench.back_end.get(path)) for path in paths][WARM_UP_CALLS:]
    by_api = Reader.objects.count() * statistics.fmean(calls)
    seconds = bench.time_command("export_recommendations", bench.folder / "recommendations.csv")
    beside = f"one API call a reader {by_api:.1f} s"
    bench.report("`export_recommendations`", f"{seconds:.1f} s", beside, seconds / by_api, 0.2)
    bench.command("`export_similar`", "export_similar", bench.folder / "similar.csv")
