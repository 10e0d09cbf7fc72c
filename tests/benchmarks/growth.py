"""Grows a project's history from run 10 to run 1,000, and compares the two.

The first run is real. long_history adds the others, each of the whole suite and with made-up faults
and flakes, and churn_code ages the recordings.
"""

import argparse
import shutil
from pathlib import Path

from measure import Measurement, measure, median_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paretest_build", type=Path, help="with long_history and churn_code built")
    parser.add_argument("build", type=Path, help="a project that is built with Paretest")
    parser.add_argument("work", type=Path, help="for the histories, which are used again if there")
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    tools: Path = arguments.paretest_build.resolve()
    work: Path = arguments.work.resolve()
    young, old, scratch = work / "young.db", work / "old.db", work / "scratch.db"

    def on_copy(history: Path, budget: str, *command: str | Path) -> Measurement:
        shutil.copy(history, scratch)
        return measure(command, arguments.build,
                       {"PARETEST_DB": str(scratch), "PARETEST_BUDGET": budget})

    if not old.exists():
        work.mkdir(parents=True, exist_ok=True)
        measure(["ctest"], arguments.build, {"PARETEST_DB": str(young)})
        shutil.copy(young, old)
        for history, runs in ((young, 9), (old, arguments.runs - 1)):
            for tool in ("long_history", "churn_code"):
                print(measure([tools / "tests" / tool, history, str(runs)]).output, end="")

    paretest = tools / "bin/paretest"
    print(f"{'':32}{'run 10':>12}{f'run {arguments.runs}':>12}")
    print(f"{'size, MB':32}{young.stat().st_size / 1e6:12.1f}{old.stat().st_size / 1e6:12.1f}")
    jobs: list[tuple[str, str, list[str | Path]]] = [
        ("select affected", "affected", [paretest, "select"]),
        ("select 10%", "10%", [paretest, "select"]),
        ("ctest 10%", "10%", ["ctest"]),
        ("merge with a copy", "", [paretest, "merge", "--into", scratch, work / "copy.db"]),
        ("prune", "", [paretest, "prune", "--keep-runs", "300"])]
    for name, budget, command in jobs:
        samples: dict[Path, list[Measurement]] = {young: [], old: []}
        for _ in range(arguments.repeats):
            for history, taken in samples.items():
                shutil.copy(history, work / "copy.db")
                taken.append(on_copy(history, budget, *command))
        times = "".join(f"{median_of(taken).cpu_s:12.3f}" for taken in samples.values())
        print(f"{name + ', CPU s':32}{times}", flush=True)
    print(f"{'size after pruning, MB':44}{scratch.stat().st_size / 1e6:12.1f}")


if __name__ == "__main__":
    main()
