"""Breaks a project one line at a time, and notes what Paretest selects and what really fails.

Each mutant is judged against a history of the unbroken project alone. Results are appended to
WORK/mutants.jsonl as they come, and a second run goes on where the first one stopped.
mutation_report.py makes tables of them.
"""

import argparse
import dataclasses
import hashlib
import json
import random
import shutil
from typing import Any

from changes.mutants import Edit, applied, faults, harmless_edits
from changes.oracle import find_failures
from changes.subject import Subject, add_arguments

BUDGETS = ["2%", "5%", "10%"]
CROWD_BUDGET = "5%"
CROWD_SIZE = 9
MUTANTS_PER_CROWD = 15


class Study:
    def __init__(self, subject: Subject, files: list[str], arguments: argparse.Namespace) -> None:
        self.subject = subject
        self.files = files
        self.seed: int = arguments.seed
        self.budgets = [] if arguments.safety_only else BUDGETS
        self.free_start: bool = arguments.free_start
        self.start_share = 0.0
        self.results = subject.work / "mutants.jsonl"
        self.launches: Any = None
        self.timeout_s = 0.0
        self.unbroken_objects: dict[str, bytes] = {}

    def note(self, **record: Any) -> None:
        with self.results.open("a") as stream:
            stream.write(json.dumps(record) + "\n")

    def records(self, kind: str) -> list[Any]:
        lines = self.results.read_text().splitlines() if self.results.exists() else []
        return [record for record in map(json.loads, lines) if record["kind"] == kind]

    def objects_of(self, file: str) -> bytes:
        objects = sorted(self.subject.build_folder.rglob(file.rpartition("/")[2] + ".o"))
        return hashlib.sha256(b"".join(each.read_bytes() for each in objects)).digest()

    def setting(self, budget: str) -> str:
        """The PARETEST_BUDGET that leaves this share of the tests' time after any free start-up."""
        share = self.start_share + float(budget[:-1]) / 100 * (1 - self.start_share)
        return f"{100 * share:.3f}%"

    def note_start_share(self, full_us: int, tests_us: int) -> None:
        self.start_share = 1 - tests_us / full_us if self.free_start else 0

    def record_baseline(self) -> None:
        subject = self.subject
        subject.configure()
        if not subject.build():
            raise SystemExit("the project does not build")
        self.unbroken_objects = {file: self.objects_of(file) for file in self.files}
        if not self.records("baseline"):
            subject.history.unlink(missing_ok=True)
            runs = [subject.ctest("all", keep=True) for _ in range(3)]
            if any(run.failed for run in runs):
                raise SystemExit("the project's tests fail before any mutation")
            plan = subject.select("all")
            self.note_start_share(plan["full_us"], sum(test["time_us"] for test in plan["tests"]))
            self.note(kind="baseline", full=dataclasses.asdict(runs[-1]), full_us=plan["full_us"],
                      time_us={test["name"]: test["time_us"] for test in plan["tests"]},
                      always_affected=[test["name"] for test in plan["tests"] if test["affected"]],
                      blind_order=plan["order"],
                      blind={budget: subject.select(self.setting(budget))["order"]
                             for budget in self.budgets})
        self.launches = subject.launches()
        baseline = self.records("baseline")[0]
        self.note_start_share(baseline["full_us"], sum(baseline["time_us"].values()))
        self.timeout_s = 2 + baseline["full_us"] / 1e6

    def judge(self, edit: Edit) -> None:
        subject = self.subject
        record: dict[str, Any] = {"edit": dataclasses.asdict(edit)}
        if not subject.build() or self.objects_of(edit.file) == self.unbroken_objects[edit.file]:
            self.note(kind="discarded", **record)
            return
        plan = subject.select("affected")
        verdicts = find_failures(self.launches, plan, subject.work)
        chosen = set(plan["order"])
        ranks = [rank for rank, name in enumerate(plan["order"]) if name in verdicts.failed]
        times_us = {test["name"]: test["time_us"] for test in plan["tests"]}
        missed = verdicts.failed - chosen
        # One that passes in a process of its own was the victim of another test.
        missed_alone = [test["name"] for test in plan["tests"] if test["name"] in missed
                        and find_failures(self.launches, {"tests": [test]}, subject.work).failed]
        runs = {}
        for budget in self.budgets if verdicts.failed else []:
            run = subject.ctest(self.setting(budget), False, self.timeout_s)
            runs[budget] = dataclasses.asdict(run)
            if run.failed:
                break
        self.note(kind="mutant", **record, failed=sorted(verdicts.failed),
                  unrun=sorted(verdicts.unrun), hangs=verdicts.hangs,
                  missed=sorted(missed), missed_alone=missed_alone, chosen=len(chosen),
                  affected=sum(test["affected"] for test in plan["tests"]),
                  chosen_us=sum(times_us[name] for name in chosen),
                  first_failure=min(ranks, default=None), runs=runs,
                  direct=sum(test["reason"].startswith("executes") for test in plan["tests"]))

    def judge_in_crowd(self, edits: list[Edit]) -> None:
        """Hides each of the faults among the same harmless edits."""
        root = self.subject.source
        taken = {(edit.file, edit.line) for edit in edits}
        candidates = [edit for edit in harmless_edits(root, self.files)
                      if (edit.file, edit.line) not in taken]
        generator = random.Random(f"{self.seed} {edits[0]}")
        while True:
            with applied(root, generator.sample(candidates, CROWD_SIZE)):
                if not self.subject.build():
                    continue
                for edit in edits:
                    with applied(root, [edit]):
                        if self.subject.build():
                            budget = self.setting(CROWD_BUDGET)
                            run = self.subject.ctest(budget, False, self.timeout_s)
                            self.note(kind="crowd", edit=dataclasses.asdict(edit),
                                      run=dataclasses.asdict(run))
                return

    def killed(self) -> list[Edit]:
        return [Edit(**record["edit"]) for record in self.records("mutant") if record["failed"]]

    def run(self, killed_count: int, crowd_count: int) -> None:
        self.record_baseline()
        root = self.subject.source
        done = {Edit(**record["edit"])
                for record in self.records("mutant") + self.records("discarded")}
        for edit in faults(root, self.files, random.Random(self.seed)):
            if edit in done:
                continue
            if len(self.killed()) >= killed_count:
                break
            with applied(root, [edit]):
                self.judge(edit)
        done = {Edit(**record["edit"]) for record in self.records("crowd")}
        left = [edit for edit in self.killed()[:crowd_count] if edit not in done]
        for first in range(0, len(left), MUTANTS_PER_CROWD):
            self.judge_in_crowd(left[first:first + MUTANTS_PER_CROWD])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--files", nargs="+", required=True, metavar="GLOB",
                        help="the sources to mutate, such as 'src/*.cpp'")
    parser.add_argument("--skip", nargs="+", default=[], metavar="GLOB", help="but not these")
    parser.add_argument("--killed", type=int, default=200, help="stop after this many")
    parser.add_argument("--crowd", type=int, default=200,
                        help="how many of them to hide among nine harmless edits")
    parser.add_argument("--safety-only", action="store_true",
                        help="try no budgets, as for a suite whose time is mostly its start-up")
    parser.add_argument("--free-start", action="store_true",
                        help="add the start-up of the test programs to each budget")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    subject = Subject(arguments)
    # Copying again mends whatever an interrupted run left broken.
    shutil.copytree(arguments.source, subject.source, dirs_exist_ok=True,
                    ignore=shutil.ignore_patterns(".git"))

    def matching(patterns: list[str]) -> set[str]:
        return {str(file.relative_to(subject.source))
                for pattern in patterns for file in subject.source.glob(pattern)}

    files = sorted(matching(arguments.files) - matching(arguments.skip))
    for file in files:
        (subject.source / file).touch()
    study = Study(subject, files, arguments)
    study.run(arguments.killed, 0 if arguments.safety_only else arguments.crowd)


if __name__ == "__main__":
    main()
