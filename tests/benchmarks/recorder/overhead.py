"""Measures what recording costs on any CMake project that uses GoogleTest.

It builds the project in WORK/plain and WORK/paretest (and WORK/gcov for `peers`), and runs the two
in turns. Each figure is a median of CPU time, that of child processes included.

  suite     the whole ctest command, with and without planning and ingesting
  cases     each case of one test program in a process of its own; see kernels/
  process   what is added to a process that runs one case, and the time to read 10,000 such logs
  peers     one test program under Paretest and Callgrind, and a sample of its cases under gcov
"""

import argparse
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from measure import Measurement, measure, median_of


def in_turns(rounds: int, *jobs: Callable[[], Measurement]) -> list[Measurement]:
    """The median timing of each job. The jobs must all end with the same status."""
    table = [[job() for job in jobs] for _ in range(rounds)]
    if len({timing.status for row in table for timing in row}) > 1:
        sys.exit("the runs ended differently:\n" + "\n".join(t.output[-2000:] for t in table[-1]))
    return [median_of(column) for column in zip(*table)]


class Bench:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.prefix: Path = arguments.paretest.resolve()
        self.work: Path = arguments.work.resolve()
        self.rounds: int = arguments.rounds
        self.spool = self.work / "spool"
        self.build("plain")
        module = self.prefix / "share/paretest/cmake/Paretest.cmake"
        self.build("paretest", f"-DCMAKE_PROJECT_INCLUDE={module}", "-DPARETEST_INSTRUMENT=ON",
                   f"-DPARETEST_DB={self.work / 'history.db'}")
        self.empty_spool()

    def build(self, variant: str, *settings: str) -> None:
        folder = self.work / variant
        configure = ["cmake", "-GNinja", f"-S{self.arguments.source}", f"-B{folder}",
                     "-DCMAKE_BUILD_TYPE=Debug", *settings,
                     *(f"-D{setting}" for setting in self.arguments.settings)]
        for command in (configure, ["cmake", "--build", str(folder), "-j2"]):
            measure(command)

    def empty_spool(self) -> None:
        shutil.rmtree(self.spool, ignore_errors=True)
        self.spool.mkdir()

    def run_program(self, variant: str, *flags: str, under: Sequence[str] = ()) -> Measurement:
        program = self.work / variant / self.arguments.program
        return measure([*under, program, *flags], program.parent,
                       {"PARETEST_RUN_DIR": str(self.spool)}, check=False)

    def plain_and_recorded(self, rounds: int, cases: Sequence[str]) -> list[Measurement]:
        flag = "--gtest_filter=" + ":".join(cases)
        return in_turns(rounds, partial(self.run_program, "plain", flag),
                        partial(self.run_program, "paretest", flag))

    def case_names(self) -> list[str]:
        names, suite_name = [], ""
        for line in self.run_program("plain", "--gtest_list_tests").output.splitlines():
            if re.match(r"\S+\.( |$)", line):
                suite_name = line.split()[0]
            elif line.startswith("  "):
                names.append(suite_name + line.split()[0])
        return [name for name in names if "DISABLED_" not in name]

    def sample(self) -> list[str]:
        names = self.case_names()
        return names[::max(len(names) // self.arguments.sample, 1)]

    def read_spool(self) -> Measurement:
        return measure([self.prefix / "tests/spool_tool", "count", self.spool], self.work)


def measure_suite(bench: Bench) -> None:
    def first_recording() -> Measurement:
        (bench.work / "history.db").unlink(missing_ok=True)
        return ctest("paretest")

    def tests_alone() -> Measurement:
        """PARETEST_LISTING keeps ctest's hooks away, while the programs still record."""
        bench.empty_spool()
        timing = ctest("paretest", PARETEST_LISTING="1", PARETEST_RUN_DIR=str(bench.spool))
        if not any(bench.spool.glob("*.trace")):
            sys.exit("no test recorded anything")
        return timing

    def ctest(variant: str, **variables: str) -> Measurement:
        return measure(["ctest"], bench.work / variant, variables, check=False)

    plain, alone, first, later = in_turns(bench.rounds, partial(ctest, "plain"), tests_alone,
                                          first_recording, partial(ctest, "paretest"))
    print(f"plain: {plain.cpu_s:.2f} s CPU, {plain.wall_s:.2f} s wall")
    for name, timing in (("without planning and ingesting", alone), ("first recording", first),
                         ("later recording", later)):
        print(f"{name}: {timing.cpu_s / plain.cpu_s:.2f}x CPU, "
              f"{timing.wall_s / plain.wall_s:.2f}x wall")


def measure_cases(bench: Bench) -> None:
    for name in bench.case_names():
        plain, recorded = bench.plain_and_recorded(bench.rounds, [name])
        print(f"{name:32} {plain.cpu_s * 1e3:8.1f} ms {recorded.cpu_s / plain.cpu_s:6.2f}x")


def measure_process(bench: Bench) -> None:
    quickest = min(bench.sample(), key=lambda name: bench.plain_and_recorded(1, [name])[0].cpu_s)
    bench.empty_spool()
    plain, recorded = bench.plain_and_recorded(40 * bench.rounds, [quickest])
    print(f"{quickest}: plain {plain.cpu_s * 1e3:.2f} ms, "
          f"{(recorded.cpu_s - plain.cpu_s) * 1e3:.2f} ms added")

    logs = list(bench.spool.glob("*.trace"))
    for index in range(len(logs), 10000):
        shutil.copyfile(logs[index % len(logs)], bench.spool / f"copy{index}.trace")
    reading = in_turns(bench.rounds, bench.read_spool)[0]
    print(f"{reading.output.split()[0]} logs of {logs[0].stat().st_size} bytes read in "
          f"{reading.cpu_s:.2f} s")


def measure_peers(bench: Bench) -> None:
    bench.build("gcov", "-DCMAKE_C_FLAGS=--coverage", "-DCMAKE_CXX_FLAGS=--coverage")
    cases = bench.sample()

    # gcov dumps at exit, so each case gets a process. The plain process's time is taken off.
    gcov_s = 0.0
    for name in cases:
        for stale in (bench.work / "gcov").rglob("*.gcda"):
            stale.unlink()
        flag = f"--gtest_filter={name}"
        gcov_s += bench.run_program("gcov", flag).cpu_s - bench.run_program("plain", flag).cpu_s
        dumps = [dump for dump in (bench.work / "gcov").rglob("*.gcda")
                 if not re.search(r"gtest|gmock|googletest", str(dump.relative_to(bench.work)))]
        gcov_s += measure(["gcov", "--json-format", "--stdout", *dumps], bench.work,
                          check=False).cpu_s
    gcov_s /= len(cases)

    count = len(bench.case_names())
    plain, recorded = bench.plain_and_recorded(bench.rounds, ["*"])
    added_s = (recorded.cpu_s - plain.cpu_s) / count
    callgrind = bench.run_program("plain", under=[
        "valgrind", "--tool=callgrind", "--dump-after=testing::TestInfo::Run()",
        f"--callgrind-out-file={bench.spool / 'callgrind'}"])
    if callgrind.status != plain.status:
        sys.exit(callgrind.output[-2000:])
    bench.empty_spool()
    print(f"{count} cases: plain {plain.cpu_s * 1e3:.1f} ms")
    print(f"added per case: Paretest {added_s * 1e3:.3f} ms, "
          f"gcov {gcov_s * 1e3:.0f} ms, {gcov_s / added_s:.0f}x")
    print(f"whole run: Paretest {recorded.cpu_s * 1e3:.1f} ms, "
          f"Callgrind {callgrind.cpu_s * 1e3:.0f} ms, {callgrind.cpu_s / recorded.cpu_s:.0f}x")


MEASURES = {"suite": measure_suite, "cases": measure_cases, "process": measure_process,
            "peers": measure_peers}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measures", nargs="+", choices=MEASURES)
    parser.add_argument("--source", type=Path, required=True, help="the project")
    parser.add_argument("--work", type=Path, required=True, help="keeps the builds between runs")
    parser.add_argument("--paretest", type=Path, default=Path("build"), help="Paretest's build")
    parser.add_argument("--program", type=Path, help="a test program, from the build folder")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--sample", type=int, default=20, help="about how many cases to try")
    parser.add_argument("-D", dest="settings", action="append", default=[], metavar="NAME=VALUE")
    arguments = parser.parse_args()
    if arguments.program is None and arguments.measures != ["suite"]:
        parser.error("all measures but `suite` need --program")
    bench = Bench(arguments)
    for name in arguments.measures:
        MEASURES[name](bench)


if __name__ == "__main__":
    main()
