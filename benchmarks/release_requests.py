"""Run by the release's Python: one area of its own benchmarks, a request at a time.

It prints the name of its next request, waits for a line, and prints the seconds that it took.
"""

import importlib
import sys
import tempfile
from pathlib import Path

import django
from threadpoolctl import threadpool_limits


def main(area: str, calls: int, seed: int, folder: Path) -> None:
    django.setup()
    from benchmarks.harness import WARM_UP_CALLS, Bench
    from recommendations.live import live_model

    class Paced(Bench):
        def request(self, name, prepare, **targets):
            with threadpool_limits(1):
                for number in range(WARM_UP_CALLS + calls):
                    print(name, flush=True)
                    input()
                    print(self.answer(prepare(number)))

        def report(self, *row, **verdict):
            pass

    live_model(patient=True)
    importlib.import_module(f"benchmarks.{area}").run(Paced(folder=folder, calls=calls, seed=seed))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), Path(scratch))
