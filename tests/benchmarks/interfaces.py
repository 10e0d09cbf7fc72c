"""Times everything that a user of Paretest calls, on any CMake project, beside a plain build.

Checks on the way that both builds give the same verdicts, and how well budgets are kept.
"""

import argparse
import shutil
import sqlite3
import statistics
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

from measure import Measurement, measure, median_of

STEPS = ["configure", "build", "record", "budgets", "commands"]


def show(name: str, ours: Measurement, plain: Measurement | None = None) -> None:
    line = f"{name:<28}{ours.wall_s:9.3f} s wall{ours.cpu_s:9.3f} s CPU{ours.peak_mb:7.0f} MB"
    if plain is not None:
        line += f"   {ours.wall_s / plain.wall_s:.2f}x wall, {ours.cpu_s / plain.cpu_s:.2f}x CPU"
    print(line, flush=True)


class Benchmark:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.paretest: Path = arguments.paretest.resolve()
        self.work: Path = arguments.work.resolve()
        self.plain = self.work / "plain"
        self.ours = self.work / "paretest"
        self.history = self.work / "history.db"

    def configure(self) -> None:
        module = measure([self.paretest, "cmake-module"]).output.strip()
        command = ["cmake", "-GNinja", "-S", self.arguments.source, "-DCMAKE_BUILD_TYPE=Debug",
                   *(f"-D{setting}" for setting in self.arguments.settings)]
        plain = measure([*command, "-B", self.plain])
        show("configure",
             measure([*command, "-B", self.ours, f"-DCMAKE_PROJECT_INCLUDE={module}"]), plain)

    def build(self) -> None:
        plain = measure(["cmake", "--build", self.plain, "-j2"])
        show("build", measure(["cmake", "--build", self.ours, "-j2"]), plain)

    def ctest(self, folder: Path, budget: str = "all", *options: str) -> Measurement:
        return measure(["ctest", *self.arguments.ctest_options, *options], folder,
                       {"PARETEST_DB": str(self.history), "PARETEST_BUDGET": budget}, check=False)

    def verdicts(self, folder: Path) -> list[tuple[str, str]]:
        cases = ElementTree.parse(folder / "verdicts.xml").getroot()
        return sorted((case.attrib["name"].partition("  # ")[0], case.attrib["status"])
                      for case in cases)

    def last_run(self, columns: str) -> list[float]:
        with closing(sqlite3.connect(self.history)) as history:
            return list(history.execute(f"SELECT {columns} FROM run ORDER BY id DESC").fetchone())

    def record(self) -> None:
        self.history.unlink(missing_ok=True)
        plain, ours, own_s = [], [], []
        for _ in range(self.arguments.repeats):
            plain.append(self.ctest(self.plain, "all", "--output-junit", "verdicts.xml"))
            ours.append(self.ctest(self.ours, "all", "--output-junit", "verdicts.xml"))
            own_s.append(self.last_run("(begin_us + finish_us) / 1e6")[0])
        show("ctest, first recording", ours[0], plain[0])
        show("ctest, recording", median_of(ours), median_of(plain))
        same = self.verdicts(self.plain) == self.verdicts(self.ours)
        tests, failed = self.last_run("tests_run, tests_failed")
        print(f"  {tests} tests, {failed} failing; verdicts {'agree' if same else 'DIFFER'}; "
              f"Paretest's hooks take {statistics.median(own_s):.3f} s")

    def keep_budget(self, budget: str, allowed_s: float, counts_own_time: bool) -> None:
        runs, used, own_s, kept = [], [], [], []
        for _ in range(self.arguments.budget_runs):
            runs.append(self.ctest(self.ours, budget))
            if "paretest: ran" not in runs[-1].output:
                print(f"ctest, budget {budget}: {runs[-1].output[-300:]}")
                return
            own, testing, coverage = self.last_run(
                "(begin_us + finish_us) / 1e6, (testing_us - listing_us / 2) / 1e6, coverage_kept")
            used.append((runs[-1].wall_s if counts_own_time else testing) / allowed_s)
            own_s.append(own)
            kept.append(coverage or 0)
        show(f"ctest, budget {budget}", median_of(runs))
        print(f"  used {min(used):.0%} to {max(used):.0%}, median {statistics.median(used):.0%}; "
              f"{sum(share <= 1.1 for share in used)} of {len(used)} within 110%, "
              f"{sum(share >= 0.8 for share in used)} at least 80%; "
              f"coverage kept {statistics.median(kept):.1%}; "
              f"planning and ingesting take {statistics.median(own_s):.3f} s")

    def budgets(self) -> None:
        with closing(sqlite3.connect(self.history)) as history:
            full_s = statistics.median(row[0] for row in history.execute(
                "SELECT (testing_us - listing_us / 2) / 1e6 FROM run WHERE budget = ''"))
        self.keep_budget("10%", full_s / 10, counts_own_time=False)
        own_s = self.last_run("(begin_us + finish_us + listing_us / 2) / 1e6")[0]
        budget_ms = round(1000 * (own_s + full_s * self.arguments.share))
        self.keep_budget(f"{budget_ms}ms", budget_ms / 1000, counts_own_time=True)
        show("ctest, nothing changed", self.ctest(self.ours, "affected"))

    def commands(self) -> None:
        scratch = self.work / "scratch"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        copy = {"PARETEST_DB": str(shutil.copy(self.history, scratch))}
        with closing(sqlite3.connect(self.history)) as history:
            test = history.execute("SELECT name FROM test ORDER BY id DESC").fetchone()[0]
        commands: list[list[str | Path]] = [
            ["select", "--budget", "10%"], ["explain", test], ["front"], ["minimize"], ["export"],
            ["export", "--lcov"], ["doctor"], ["faults"], ["backtest"],
            ["report", "--output", scratch / "report.html"],
            ["import", self.plain / "verdicts.xml"],
            ["merge", "--into", scratch / "merged.db", self.history], ["prune", "--keep-runs", "1"]]
        for command in commands:
            name = " ".join(map(str, command[:2 if command[0] == "export" else 1]))
            show(name, measure([self.paretest, *command], self.ours, copy))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paretest", type=Path, help="the paretest program")
    parser.add_argument("source", type=Path, help="the project, which is not altered")
    parser.add_argument("work", type=Path, help="a folder for both builds and the history")
    parser.add_argument("-D", dest="settings", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--ctest", dest="ctest_options", action="append", default=[],
                        metavar="OPTION", help="pass this to ctest, as in --ctest=-j2")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS)
    parser.add_argument("--repeats", type=int, default=5, help="full runs of each build")
    parser.add_argument("--budget-runs", type=int, default=20, help="runs of each budget")
    parser.add_argument("--share", type=float, default=0.25,
                        help="the share of the tests' time that the time budget allows")
    arguments = parser.parse_args()
    benchmark = Benchmark(arguments)
    for step in arguments.steps:
        getattr(benchmark, step)()


if __name__ == "__main__":
    main()
