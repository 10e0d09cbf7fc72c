"""Times every interface on a generated project, and on one of ten times its size."""

import argparse
from pathlib import Path

from interfaces import STEPS, Benchmark
from make_project import write_project


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paretest", type=Path, help="the paretest program")
    parser.add_argument("work", type=Path, help="a folder for the projects and their builds")
    parser.add_argument("--tests", type=int, default=1000, help="of the smaller project")
    parser.add_argument("--discover", action="store_true", help="one CTest test for each case")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=3, help="full runs of each build")
    parser.add_argument("--budget-runs", type=int, default=10, help="runs of each budget")
    arguments = parser.parse_args()

    benchmarks = []
    for tests in (arguments.tests, 10 * arguments.tests):
        print(f"{tests} tests", flush=True)
        work = arguments.work / str(tests)
        write_project(work / "source", tests, arguments.discover, arguments.seed)
        benchmarks.append(Benchmark(arguments.paretest, work / "source", work,
                                    repeats=arguments.repeats, budget_runs=arguments.budget_runs))
        for step in STEPS:
            getattr(benchmarks[-1], step)()

    print()
    for name, small in benchmarks[0].rows.items():
        large = benchmarks[1].rows[name]
        print(f"{name:<28}{small.wall_s:8.2f} s{small.peak_mb:6.0f} MB{large.wall_s:10.2f} s"
              f"{large.peak_mb:6.0f} MB{large.wall_s / small.wall_s:8.1f}x")


if __name__ == "__main__":
    main()
