"""Times everything that a user of Paretest calls, on any CMake project, beside a plain build.

Checks on the way that both builds give the same verdicts, how well budgets are kept, and whether
`affected` holds every test that a given edit breaks.
"""

import argparse
import shutil
import sqlite3
import statistics
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from measure import Measurement, measure, median_of

STEPS = ["configure", "build", "record", "share", "time", "commands", "edit"]

# Of a row of the history's table `run`. ctest reads its tests in about half the time of a listing.
TESTS_S = "(testing_us - listing_us / 2) / 1e6"
HOOKS_S = "(begin_us + finish_us) / 1e6"


@dataclass
class Benchmark:
    paretest: Path
    source: Path
    work: Path
    settings: list[str] = field(default_factory=list)
    ctest_options: list[str] = field(default_factory=list)
    repeats: int = 5
    budget_runs: int = 20
    time_share: float = 0.25
    replacement: list[str] | None = None
    rows: dict[str, Measurement] = field(default_factory=dict)  # All that has been shown.

    def __post_init__(self) -> None:
        self.paretest, self.work = self.paretest.resolve(), self.work.resolve()
        self.plain = self.work / "plain"
        self.ours = self.work / "paretest"
        self.history = self.work / "history.db"

    def show(self, name: str, ours: Measurement, plain: Measurement | None = None) -> None:
        line = f"{name:<28}{ours.wall_s:9.3f} s wall{ours.cpu_s:9.3f} s CPU{ours.peak_mb:7.0f} MB"
        if plain is not None:
            line += f"   {ours.wall_s / plain.wall_s:.2f}x of {plain.wall_s:.3f} s plain"
            self.rows[f"{name}, plain"] = plain
        self.rows[name] = ours
        print(line, flush=True)

    def ctest(self, folder: Path, budget: str = "all", *options: str,
              history: Path | None = None) -> Measurement:
        settings = {"PARETEST_DB": str(history or self.history), "PARETEST_BUDGET": budget}
        return measure(["ctest", *self.ctest_options, *options], folder, settings, check=False)

    def query(self, sql: str, history: Path | None = None) -> list[Any]:
        with closing(sqlite3.connect(history or self.history)) as connection:
            return connection.execute(sql).fetchall()

    def last_run(self, columns: str, history: Path | None = None) -> list[float]:
        return list(self.query(f"SELECT {columns} FROM run ORDER BY id DESC", history)[0])

    def all_tests_s(self) -> float:
        full_runs = self.query(f"SELECT {TESTS_S} FROM run "
                               "WHERE budget = '' AND kind = 'complete'")
        return float(statistics.median(row[0] for row in full_runs))

    def copy_of_history(self, name: str) -> Path:
        """In a fresh folder, which is free for other files too."""
        folder = self.work / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        return Path(shutil.copy(self.history, folder))

    def configure(self) -> None:
        module = measure([self.paretest, "cmake-module"]).output.strip()
        command: list[str | Path] = ["cmake", "-GNinja", "-DCMAKE_BUILD_TYPE=Debug", self.source,
                                     *(f"-D{setting}" for setting in self.settings)]
        plain = measure([*command, "-B", self.plain])
        self.show("configure",
                  measure([*command, "-B", self.ours, f"-DCMAKE_PROJECT_INCLUDE={module}"]), plain)

    def build(self) -> None:
        plain = measure(["cmake", "--build", self.plain, "-j1"])
        self.show("build", measure(["cmake", "--build", self.ours, "-j1"]), plain)

    def record(self) -> None:
        def run(folder: Path) -> Measurement:
            return self.ctest(folder, "all", "--output-junit", str(folder / "verdicts.xml"))

        def verdicts(folder: Path) -> list[tuple[str, str]]:
            cases = ElementTree.parse(folder / "verdicts.xml").getroot()
            return sorted((case.attrib["name"].partition("  # ")[0], case.attrib["status"])
                          for case in cases)

        self.history.unlink(missing_ok=True)
        plain, ours, hooks_s = [], [], []
        for _ in range(self.repeats):
            plain.append(run(self.plain))
            ours.append(run(self.ours))
            hooks_s += self.last_run(HOOKS_S)
        self.show("ctest, first recording", ours[0])
        self.show("ctest", median_of(ours), median_of(plain))
        same = verdicts(self.plain) == verdicts(self.ours)
        tests, failed = self.last_run("tests_run, tests_failed")
        print(f"  {tests} tests in {len(verdicts(self.ours))} CTest tests, {failed} failing; "
              f"verdicts {'agree' if same else 'DIFFER'}; "
              f"Paretest's hooks take {statistics.median(hooks_s):.3f} s")

    def keep_budget(self, name: str, budget: str, allowed_s: float, whole_command: bool) -> None:
        runs, used, hooks_s, kept = [], [], [], []
        for _ in range(self.budget_runs):
            runs.append(self.ctest(self.ours, budget))
            if "paretest: ran" not in runs[-1].output:
                print(f"ctest, {budget}: {runs[-1].output[-300:]}")
                return
            hooks, tests_s, coverage = self.last_run(f"{HOOKS_S}, {TESTS_S}, coverage_kept")
            used.append((runs[-1].wall_s if whole_command else tests_s) / allowed_s)
            hooks_s.append(hooks)
            kept.append(coverage or 0)
        self.show(name, median_of(runs))
        print(f"  of {budget}, used {' '.join(f'{share:.0%}' for share in used)}\n"
              f"  {sum(share <= 1.1 for share in used)} of {len(used)} within 110%, "
              f"{sum(share >= 0.8 for share in used)} at least 80%; "
              f"coverage kept {statistics.median(kept):.1%}; "
              f"planning and ingesting take {statistics.median(hooks_s):.3f} s")

    def share(self) -> None:
        self.keep_budget("ctest, 10%", "10%", self.all_tests_s() / 10, whole_command=False)
        self.show("ctest, nothing changed", self.ctest(self.ours, "affected"))

    def time(self) -> None:
        own_s = statistics.median(self.ctest(self.ours, "10%").wall_s - self.last_run(TESTS_S)[0]
                                  for _ in range(3))
        budget_ms = round(1000 * (own_s + self.all_tests_s() * self.time_share))
        self.keep_budget("ctest, a time budget", f"{budget_ms}ms", budget_ms / 1000,
                         whole_command=True)

    def commands(self) -> None:
        copy = self.copy_of_history("scratch")

        def run(name: str, *more: str | Path) -> None:
            self.show(name, measure([self.paretest, *name.partition(",")[0].split(), *more],
                                    self.ours, {"PARETEST_DB": str(copy)}))

        run("select", "--budget", "10%")
        run("explain, a test", self.query("SELECT name FROM test ORDER BY id DESC")[0][0])
        for name in ["front", "minimize", "doctor", "faults", "backtest", "cmake-module"]:
            run(name)
        run("compare", "--algorithms", "auto,greedy")
        run("export", "--output", copy.parent / "problem.json")
        run("export --lcov", "--output", copy.parent / "tests.info")
        with open(copy.parent / "tests.info") as lcov:
            source = lcov.read(100_000).partition("SF:")[2]
        line = source.partition("\nDA:")[2].partition(",")[0]
        run("explain, a line", f"{source.splitlines()[0]}:{line}")
        run("report", "--output", copy.parent / "report.html")
        run("import", self.plain / "verdicts.xml")
        run("merge", "--into", copy.parent / "merged.db", self.history)
        run("prune", "--keep-runs", "1")

    def edit(self) -> None:
        if self.replacement is None:
            return
        name, old, new = self.replacement
        file = self.source / name
        original = file.read_bytes()
        if old.encode() not in original:
            raise SystemExit(f"{file} does not hold the text {old!r}")
        try:
            file.write_bytes(original.replace(old.encode(), new.encode(), 1))
            measure(["cmake", "--build", self.ours, "-j1"])
            self.compare_affected_with_all()
        finally:
            file.write_bytes(original)

    def compare_affected_with_all(self) -> None:
        def failing(history: Path) -> set[str]:
            return set(self.query("SELECT name FROM failure JOIN test ON test.id = test_id "
                                  "WHERE run_id = (SELECT max(id) FROM run)", history))

        chosen, everything = self.copy_of_history("affected"), self.copy_of_history("all")
        self.show("ctest, affected", self.ctest(self.ours, "affected", history=chosen))
        self.ctest(self.ours, "all", history=everything)
        ran, total = self.last_run("tests_run, tests_total", chosen)
        print(f"  ran {ran} of {total} tests, with {len(failing(chosen) & failing(everything))} of "
              f"the {len(failing(everything))} that fail in a full run")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, argument_default=argparse.SUPPRESS)
    parser.add_argument("paretest", type=Path, help="the paretest program")
    parser.add_argument("source", type=Path, help="the project")
    parser.add_argument("work", type=Path, help="a folder for both builds and the history")
    parser.add_argument("-D", dest="settings", action="append", metavar="NAME=VALUE")
    parser.add_argument("--ctest", dest="ctest_options", action="append", metavar="OPTION",
                        help="pass this to ctest, as in --ctest=-j2")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS)
    parser.add_argument("--repeats", type=int, help="full runs of each build")
    parser.add_argument("--budget-runs", type=int, help="runs of each budget")
    parser.add_argument("--time-share", type=float,
                        help="the share of the tests' time that the time budget allows")
    parser.add_argument("--edit", dest="replacement", nargs=3, metavar=("FILE", "OLD", "NEW"),
                        help="a regression to make in the project, and to undo afterwards")
    arguments = vars(parser.parse_args())
    steps = arguments.pop("steps")
    benchmark = Benchmark(**arguments)
    for step in steps:
        getattr(benchmark, step)()


if __name__ == "__main__":
    main()
