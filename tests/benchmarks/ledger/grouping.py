"""Injects regressions and flakes into a project, and scores how `paretest faults` groups them.

Each one-line mutant is first run alone, to learn from GoogleTest's own output which tests it
breaks. Those that crash or hang are passed over, since they hide the tests that follow. The others
then go into one history: alone, among harmless edits, or two at a time. A regression is grouped
rightly if exactly one fault holds the tests that it alone broke, and holds none that only its
partner broke. Run it from tests/benchmarks, as `python3 -m ledger.grouping`.
"""

import argparse
import dataclasses
import json
import random
import re
import shutil
import subprocess
import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from changes.mutants import Edit, applied, faults, harmless_edits
from changes.subject import CONFINED, Subject, add_arguments
from measure import measure

# The states that an episode goes through, as places in its list of regressions, before all is well.
EPISODES = {
    "alone": [[0]],
    "second break before the first fix": [[0], [0, 1], [1]],
    "among nine harmless edits": [[0], [0]],
    "two at once, fixed apart": [[0, 1], [1]],
    "first seen under a budget": [[0], [0]],
    "two at once, fixed together": [[0, 1]],
}
FLAKY_TESTS = 5
FLAKE_CHANCE = 0.03
FLAKE_SOURCE = """
#include <cstdlib>
namespace {
struct InjectedFlakes : testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& test) override {
    const char* names = std::getenv("INJECTED_FLAKES");
    const std::string name = std::string(" ") + test.test_suite_name() + "." + test.name() + " ";
    if (names && std::string(names).find(name) != std::string::npos) ADD_FAILURE() << "a flake";
  }
};
const bool flakes_injected =
    (testing::UnitTest::GetInstance()->listeners().Append(new InjectedFlakes), true);
}
"""


@dataclass
class Outcomes:
    passed: set[str]
    failed: set[str]
    finished: bool


@dataclass
class Episode:
    kind: str
    broken: list[list[str]]  # By each regression when it is alone.
    start_us: int = 0
    end_us: int = 0


@dataclass
class Flake:
    test: str
    start_us: int
    end_us: int
    passed_on_same_code: bool = False


@dataclass
class Truth:
    episodes: list[Episode] = field(default_factory=list)
    flakes: list[Flake] = field(default_factory=list)


def now_us() -> int:
    return time.time_ns() // 1000


def outcomes_in(output: str) -> Outcomes:
    started, passed, failed, skipped = (
        set(re.findall(rf"\[ +{word} +\] ([^ ,\n]+\.[^ ,\n]+)", output))
        for word in ("RUN", "OK", "FAILED", "SKIPPED"))
    return Outcomes(passed, failed, started == passed | failed | skipped)


class Study:
    def __init__(self, subject: Subject, files: list[str], seed: int) -> None:
        self.subject = subject
        self.files = files
        self.generator = random.Random(seed)
        self.timeout_s = 600.0
        self.launches: Any = None
        self.truth = Truth()
        self.flaky_tests: list[str] = []

    def git(self, *arguments: str) -> None:
        subprocess.run(["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@localhost",
                        *arguments], cwd=self.subject.source, check=True, capture_output=True)

    def ctest(self, budget: str, flakes: str = "") -> Outcomes:
        subject = self.subject
        settings = subject.environment(subject.history, budget) | {"INJECTED_FLAKES": flakes}
        command = [*CONFINED, "ctest", "--verbose", "--timeout", str(10 * self.timeout_s)]
        return outcomes_in(measure(command, subject.build_folder, settings, check=False).output)

    def run_unrecorded(self) -> Outcomes:
        output = ""
        for launch in self.launches:
            properties = {each["name"]: each["value"] for each in launch["properties"]}
            output += measure([*CONFINED, "timeout", str(self.timeout_s), *launch["command"]],
                              properties["WORKING_DIRECTORY"], check=False).output
        return outcomes_in(output)

    def screen(self, count: int) -> list[tuple[Edit, set[str]]]:
        """The first `count` mutants that break tests. Verdicts are kept for a later run."""
        notes = self.subject.work / "screened.jsonl"
        lines = notes.read_text().splitlines() if notes.exists() else []
        known = {Edit(**edit): set(broken) for edit, broken in map(json.loads, lines)}
        killed = []
        for edit in faults(self.subject.source, self.files, random.Random(1)):
            if edit not in known:
                with applied(self.subject.source, [edit]):
                    outcomes = self.run_unrecorded() if self.subject.build() else None
                known[edit] = outcomes.failed if outcomes and outcomes.finished else set()
                with notes.open("a") as stream:
                    print(json.dumps([dataclasses.asdict(edit), sorted(known[edit])]), file=stream)
            if known[edit]:
                killed.append((edit, known[edit]))
            if len(killed) == count:
                break
        return killed

    def visit(self, edits: list[Edit], budget: str) -> None:
        """Commits one state of the code and tests it. After a flake it usually runs again."""
        with applied(self.subject.source, edits):
            if not self.subject.build():
                raise SystemExit(f"these edits do not build together: {edits}")
            self.git("commit", "--all", "--allow-empty", "--message", "Change")
            names = [name for name in self.flaky_tests if self.generator.random() < FLAKE_CHANCE]
            start_us = now_us()
            failed = self.ctest(budget, f" {' '.join(names)} ").failed
            flakes = [Flake(name, start_us, now_us()) for name in names if name in failed]
            self.truth.flakes += flakes
            if flakes and self.generator.random() < 0.75:
                passed = self.ctest(budget).passed
                for flake in flakes:
                    flake.passed_on_same_code = flake.test in passed

    def play(self, kind: str, regressions: list[tuple[Edit, set[str]]]) -> None:
        edits = [edit for edit, _ in regressions]
        crowd = []
        if "harmless" in kind:
            taken = (edits[0].file, edits[0].line)
            crowd = self.generator.sample([edit for edit in
                                           harmless_edits(self.subject.source, self.files)
                                           if (edit.file, edit.line) != taken], 9)
        episode = Episode(kind, [sorted(broken) for _, broken in regressions], now_us())
        for step, places in enumerate(EPISODES[kind]):
            budget = "10%" if "budget" in kind and step == 0 else "all"
            self.visit(crowd + [edits[place] for place in places], budget)
        episode.end_us = now_us()
        self.visit([], "all")
        self.truth.episodes.append(episode)

    def run(self, count: int) -> None:
        subject = self.subject
        subject.configure()
        if not subject.build():
            raise SystemExit("the project does not build")
        self.launches = subject.launches()
        start_s = time.monotonic()
        baseline = self.run_unrecorded()
        if baseline.failed or not baseline.passed or not baseline.finished:
            raise SystemExit("the project has no tests, or they fail before any mutation")
        self.timeout_s = 1 + 3 * (time.monotonic() - start_s)
        pool = self.screen(count)
        self.generator.shuffle(pool)
        subject.history.unlink(missing_ok=True)
        self.visit([], "all")
        self.flaky_tests = self.generator.sample(sorted(baseline.passed), FLAKY_TESTS)
        while pool:
            kind = list(EPISODES)[len(self.truth.episodes) % len(EPISODES)]
            chosen = [pool.pop()]
            if any(1 in places for places in EPISODES[kind]):
                # A regression whose every test is failing anyway leaves nothing to observe.
                edit, broken = chosen[0]
                chosen += [(other, theirs) for other, theirs in pool if theirs - broken
                           and broken - theirs
                           and (other.file, other.line) != (edit.file, edit.line)][:1]
                pool = [each for each in pool if each not in chosen]
                kind = kind if len(chosen) == 2 else "alone"
            self.play(kind, chosen)


def score(truth: Any, ledger: Any) -> None:
    def began(start_us: int, end_us: int) -> list[set[str]]:
        return [{test.partition(":")[2] for test in fault["tests"]} for fault in ledger["faults"]
                if start_us <= fault["first_run"]["started_us"] <= end_us]

    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for episode in truth["episodes"]:
        found = began(episode["start_us"], episode["end_us"])
        broken = [set(tests) for tests in episode["broken"]]
        for place, tests in enumerate(broken):
            theirs = broken[1 - place] if len(broken) == 2 else set()
            homes = [fault for fault in found if fault & (tests - theirs)]
            is_right = (len(homes) == 1 and tests - theirs <= homes[0]
                        and not homes[0] & (theirs - tests))
            right[episode["kind"]] += is_right
            total[episode["kind"]] += 1
    print("| Regressions | Grouped rightly |\n|---|---|")
    for kind in total:
        print(f"| {kind} | {right[kind]} of {total[kind]} |")
    print(f"| all | {right.total()} of {total.total()} |\n")

    flakes = truth["flakes"]
    settled = [flake for flake in flakes if flake["passed_on_same_code"]]
    left = [flake for flake in settled
            if any(flake["test"] in fault for fault in began(flake["start_us"], flake["end_us"]))]
    injected = {flake["test"] for flake in flakes}
    slandered = [each for each in ledger["flaky"] if each["test"].partition(":")[2] not in injected]
    print(f"{len(flakes)} flakes, of which {len(settled)} then passed on the same code; "
          f"{len(left)} of those are left in a fault")
    print(f"{len(slandered)} other tests are called flaky; {len(ledger['faults'])} faults, "
          f"of which {sum(fault['state'] == 'open' for fault in ledger['faults'])} are open")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--files", nargs="+", required=True, metavar="GLOB",
                        help="the sources to mutate, such as 'src/*.cpp'")
    parser.add_argument("--test-file", required=True, help="a test source to inject flakes from")
    parser.add_argument("--regressions", type=int, default=63)
    parser.add_argument("--seed", type=int, default=1, help="for the order, pairs and flakes")
    parser.add_argument("--score-only", action="store_true", help="use the history in WORK")
    arguments = parser.parse_args()
    subject = Subject(arguments)
    truth_file = subject.work / "truth.json"
    if not arguments.score_only:
        shutil.copytree(arguments.source, subject.source, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns(".git"))
        files = sorted(str(file.relative_to(subject.source))
                       for pattern in arguments.files for file in subject.source.glob(pattern))
        for file in files:
            (subject.source / file).touch()
        with (subject.source / arguments.test_file).open("a") as stream:
            stream.write(FLAKE_SOURCE)
        study = Study(subject, files, arguments.seed)
        study.git("init", "--initial-branch=main")
        study.git("add", "--all")
        study.run(arguments.regressions)
        truth_file.write_text(json.dumps(dataclasses.asdict(study.truth)))
    ledger = subprocess.check_output([subject.paretest, "faults", "--json"],
                                     cwd=subject.work, env=subject.environment(subject.history, ""))
    score(json.loads(truth_file.read_text()), json.loads(ledger))


if __name__ == "__main__":
    main()
