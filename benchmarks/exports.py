from benchmarks.harness import Bench


def run(bench: Bench) -> None:
    for command in ("export_recommendations", "export_similar"):
        bench.command(f"`{command}`", command, bench.folder / f"{command}.csv")
