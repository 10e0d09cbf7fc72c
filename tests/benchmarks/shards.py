"""Runs a recorded project in serial shards, and compares the longest with the best possible."""

import argparse
import json
import math
import shutil
import sqlite3
import tempfile
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from measure import measure


@dataclass
class Launch:
    start_up_us: float = 0
    suites_us: dict[str, float] = field(default_factory=dict)
    cases_us: list[tuple[float, str]] = field(default_factory=list)

    def work_us(self) -> float:
        return sum(time_us for time_us, _ in self.cases_us) + sum(self.suites_us.values())

    def longest_us(self) -> float:
        return self.start_up_us + max(us + self.suites_us[suite] for us, suite in self.cases_us)


def read_launches(history: Path) -> list[Launch]:
    """The times that the history predicts, for a history of one configuration."""
    launches: dict[int, Launch] = defaultdict(Launch)
    with closing(sqlite3.connect(history)) as database:
        runs = database.execute(
            "SELECT pace * contention, gap_us FROM run ORDER BY started_us DESC LIMIT 5").fetchall()
        pace, gap_us = runs[0][0], min(run[1] for run in runs)
        for key, overhead_us, name, cpu_us, wait_us, suite_us in database.execute(
                "SELECT launch_id, overhead_us, test.name, cpu_us, wait_us, suite_us"
                " FROM test_state JOIN launch ON launch.id = launch_id"
                " JOIN test ON test.id = test_id"):
            launch, suite = launches[key], name.rpartition(".")[0]
            launch.start_up_us = overhead_us * pace + gap_us
            launch.suites_us[suite] = min(launch.suites_us.get(suite, suite_us), suite_us)
            launch.cases_us.append((cpu_us * pace + wait_us, suite))
    return list(launches.values())


def lower_bound_us(launches: list[Launch], count: int) -> float:
    """No division has a shorter longest shard. Under a limit, a launch must start as often as its
    work needs of what the limit leaves after a start-up, and the shards must hold all of that."""
    def fits(limit_us: float) -> bool:
        return count * limit_us >= sum(
            each.work_us() + each.start_up_us
            * math.ceil(each.work_us() / max(1, limit_us - each.start_up_us)) for each in launches)

    low_us = max(launch.longest_us() for launch in launches)
    high_us = sum(launch.start_up_us + launch.work_us() for launch in launches) + 1
    while high_us - low_us > 1:
        middle_us = (low_us + high_us) / 2
        low_us, high_us = (low_us, middle_us) if fits(middle_us) else (middle_us, high_us)
    return low_us


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paretest", type=Path)
    parser.add_argument("build", type=Path)
    parser.add_argument("history", type=Path, help="which is only read")
    parser.add_argument("counts", type=int, nargs="+")
    parser.add_argument("--repeats", type=int, default=3, help="of each shard, for its least time")
    arguments = parser.parse_args()
    launches = read_launches(arguments.history)

    def run_shard(copy: Path, settings: dict[str, str]) -> int:
        shutil.copy(arguments.history, copy)
        measure(["ctest"], arguments.build, settings, check=False)
        with closing(sqlite3.connect(copy)) as database:
            query = "SELECT testing_us FROM run ORDER BY id DESC"
            return int(database.execute(query).fetchone()[0])

    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "history.db"
        for count in arguments.counts:
            predicted_us, measured_us, names = [], [], []
            for shard in range(1, count + 1):
                shutil.copy(arguments.history, copy)
                settings = {"PARETEST_DB": str(copy), "PARETEST_SHARD": f"{shard}/{count}",
                            "PARETEST_BUDGET": "all"}
                plan = json.loads(measure([arguments.paretest.resolve(), "select", "--json"],
                                          arguments.build, settings).output)
                predicted_us.append(plan["time_us"])
                names += [test["name"] for test in plan["tests"] if test["chosen"]]
                measured_us.append(
                    min((run_shard(copy, settings) for _ in range(arguments.repeats)), default=1))
            bound_us = lower_bound_us(launches, count)
            print(f"{count} shards run {len(names)} of {len(plan['tests'])} tests. The lower bound "
                  f"is {bound_us / 1e6:.3f} s, or {bound_us * count / plan['full_us']:.3f} of the "
                  f"suite over {count}. The longest is predicted at "
                  f"{max(predicted_us) / bound_us:.3f} of it, and took "
                  f"{max(measured_us) / 1e6:.3f} s, or "
                  f"{max(measured_us) * count / sum(measured_us):.3f} of their mean.", flush=True)


if __name__ == "__main__":
    main()
