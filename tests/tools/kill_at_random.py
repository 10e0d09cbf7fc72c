"""Stops ctest, merge and prune at random moments, and checks the history after each.

Runs in a scenario's folder that holds a built shop.sh project. Only signals the process groups that
it has started.
"""

import argparse
import collections
import contextlib
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

HISTORY = Path("history.db")
RUNS = Path("build/paretest/runs")
CTEST = ["ctest", "--test-dir", "build"]
PHASES = ["begin", "tests", "ingest", "merge", "prune"]
PLANS: list[dict[str, str]] = [{}, {"PARETEST_BUDGET": "60%"}, {"PARETEST_SHARD": "2/2"}]


def check(condition: bool, message: str) -> None:
    if not condition:
        raise SystemExit(f"{Path('output').read_text()}\nFAILED: {message}")


def journal_of(history: Path) -> Path:
    return history.with_name(history.name + "-journal")


def open_copy(history: Path) -> sqlite3.Connection:
    """Leaves a killed writer's journal for Paretest itself to roll back."""
    copy = Path("copy.db")
    shutil.copy(history, copy)
    journal_of(copy).unlink(missing_ok=True)
    if journal_of(history).exists():
        shutil.copy(journal_of(history), journal_of(copy))
    database = sqlite3.connect(copy)
    check(database.execute("PRAGMA integrity_check").fetchall() == [("ok",)], "damaged history")
    return database


def content(history: Path) -> list[str]:
    with contextlib.closing(open_copy(history)) as database:
        return list(database.iterdump())


def cases_run() -> str:
    letters = Path("ran").read_text()
    Path("ran").write_text("")
    return letters


def start(command: list[str], settings: dict[str, str]) -> subprocess.Popen[bytes]:
    with open("output", "wb") as output:
        return subprocess.Popen(
            command, env={**os.environ, "PARETEST_DB": str(HISTORY), **settings},
            stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True)


def run(command: list[str], settings: dict[str, str]) -> float:
    """Returns the seconds that it took."""
    started_s = time.monotonic()
    check(start(command, settings).wait() == 0, f"{command} failed")
    check("warning" not in Path("output").read_text(), f"{command} warned")
    return time.monotonic() - started_s


def session_lives(session: int) -> bool:
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError, IndexError):
            fields = stat.read_text().rpartition(")")[2].split()
            if int(fields[3]) == session and fields[0] != "Z":
                return True
    return False


class Killer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.landed: collections.Counter[str] = collections.Counter()
        self.in_transaction = 0
        self.recovered = 0
        # Each window shrinks when a signal comes too late for its phase, and else grows.
        self.window_s = dict.fromkeys(PHASES, run(CTEST, {}) / 3)
        cases_run()
        shutil.copy(HISTORY, "first.db")
        self.finished: set[int] = set()

    def stop(self, process: subprocess.Popen[bytes], phase: str, has_begun: Callable[[], bool],
             history: Path) -> bool:
        """Returns whether the signal ended it. Half are aimed at the time of writing."""
        writing = phase in PHASES[2:] and self.random.random() < 0.5
        is_due = journal_of(history).exists if writing else has_begun
        while process.poll() is None and not is_due():
            time.sleep(0.0002)
        time.sleep(self.random.uniform(0, self.window_s[phase] / (4 if writing else 1)))
        if process.poll() is None:
            os.killpg(process.pid, self.random.choice([signal.SIGKILL, signal.SIGINT]))
        status = process.wait()
        while session_lives(process.pid):
            time.sleep(0.005)
        self.in_transaction += journal_of(history).exists()
        return status != 0

    def kill_ctest(self, phase: str) -> str:
        """Returns the phase that the signal came in, or nothing if it came too late."""
        marks = {"begin": "*", "tests": "*/ticket", "ingest": "*/verdicts"}
        process = start(CTEST, self.random.choice(PLANS))
        stopped = self.stop(process, phase, lambda: any(RUNS.glob(marks[phase])), HISTORY)
        reached = [name for name, mark in marks.items() if any(RUNS.glob(mark))]
        folders = list(RUNS.glob("*"))
        completed = len(cases_run()) - (1 if stopped else 0)
        open_copy(HISTORY).close()

        run(CTEST, {})
        check(sorted(cases_run()) == list("ABCDEF"), "a stale plan was obeyed")
        check(not any(RUNS.glob("*")), "a run's folder was left behind")
        with contextlib.closing(open_copy(HISTORY)) as database:
            self.check_runs(database, completed)
        self.recovered += max(0, completed) if folders else 0
        return reached[-1] if stopped and reached else ""

    def check_runs(self, database: sqlite3.Connection, completed: int) -> None:
        runs = database.execute(
            "SELECT uid, tests_run - (SELECT count(*) FROM failure WHERE run_id = run.id), kind"
            " FROM run ORDER BY started_us").fetchall()
        check(self.finished <= {run[0] for run in runs}, "a finished run is gone")
        check(runs[-1][0] not in self.finished and runs[-1][1:] == (6, "complete"),
              "the run after the kill is not stored")
        if completed > 0:
            check(runs[-2][0] not in self.finished and runs[-2][1] >= completed,
                  f"{completed} completed tests were not recovered")
        self.finished = {run[0] for run in runs}
        false_alarms = database.execute(
            "SELECT outcome FROM failure WHERE outcome != 'interrupted'"
            " UNION ALL SELECT state FROM fault").fetchall()
        check(not false_alarms, f"false failures or faults: {false_alarms}")

    def kill_command(self, phase: str) -> str:
        target = Path("target.db")
        source = Path("first.db") if phase == "merge" else HISTORY
        options = (["--into", str(target), str(HISTORY)] if phase == "merge"
                   else ["--keep-runs", "1"])
        command, settings = ["paretest", phase, *options], {"PARETEST_DB": str(target)}
        shutil.copy(source, target)
        run(command, settings)
        after = content(target)

        shutil.copy(source, target)
        stopped = self.stop(start(command, settings), phase, lambda: True, target)
        check(content(target) in (content(source), after), f"{phase} was left half done")
        run(command, settings)
        check(content(target) == after, f"{phase} came out differently after a kill")
        journal_of(target).unlink(missing_ok=True)
        return phase if stopped else ""

    def kill(self, phase: str) -> None:
        landed = self.kill_ctest(phase) if phase in PHASES[:3] else self.kill_command(phase)
        self.window_s[phase] *= 1.05 if landed == phase else 0.7
        self.landed[landed] += 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kills", type=int, help="those that come too late are not counted")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    # A shell that starts this in the background has it, and so its children, ignore Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    killer = Killer(arguments.seed)
    while killer.landed.total() - killer.landed[""] < arguments.kills:
        check(killer.landed[""] < 50 + 5 * arguments.kills, "the signals keep coming too late")
        killer.kill(min(PHASES, key=lambda phase: killer.landed[phase]))
    print(", ".join(f"{killer.landed[phase]} in {phase}" for phase in PHASES))
    print(f"{killer.in_transaction} left a transaction open; {killer.recovered} tests recovered")


if __name__ == "__main__":
    main()
