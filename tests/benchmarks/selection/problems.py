"""Problem files for these benchmarks, and an evaluation that shares no code with Paretest."""

import json
import lzma
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from measure import Measurement, measure

Point = tuple[int, int, int]  # Cost, coverage and faults.


@dataclass(frozen=True)
class Test:
    cost: int
    covers: Sequence[int]
    faults: Sequence[int] = ()


@dataclass
class Problem:
    name: str
    weights: list[int]
    fault_count: int
    tests: list[Test]

    def write(self, path: Path) -> Path:
        tests = [{"name": f"t{index}", "cost": test.cost, "covers": test.covers,
                  "faults": test.faults} for index, test in enumerate(self.tests)]
        content = {"format": "paretest-problem/1", "requirements": len(self.weights),
                   "faults": self.fault_count, "tests": tests}
        if any(weight != 1 for weight in self.weights):
            content["weights"] = self.weights
        path.write_text(json.dumps(content, separators=(",", ":")))
        return path

    def evaluate(self, indexes: Iterable[int]) -> Point:
        tests = [self.tests[index] for index in indexes]
        covered = set[int]().union(*(test.covers for test in tests))
        faults = set[int]().union(*(test.faults for test in tests))
        return (sum(test.cost for test in tests), sum(self.weights[each] for each in covered),
                len(faults))

    def checked(self, subset: dict[str, Any]) -> Point:
        """The totals of a subset that Paretest printed, which must be true."""
        if self.evaluate(subset["tests"]) != point_of(subset):
            raise SystemExit(f"{self.name}: wrong totals in {subset}")
        return point_of(subset)

    @cached_property
    def groups(self) -> dict[tuple[int, ...], int]:
        """The summed weight of the requirements that each set of tests covers."""
        coverers: list[list[int]] = [[] for _ in self.weights]
        for index, test in enumerate(self.tests):
            for requirement in set(test.covers):
                coverers[requirement].append(index)
        groups: dict[tuple[int, ...], int] = {}
        for tests, weight in zip((tuple(each) for each in coverers), self.weights):
            if tests:
                groups[tests] = groups.get(tests, 0) + weight
        return groups

    def drawn(self, count: int, seed: int) -> "Problem":
        return replace(self, tests=random.Random(seed).sample(self.tests, count))

    def varied(self, seed: int) -> "Problem":
        """Two thirds of the tests, each at from half to twice its cost."""
        rng = random.Random(seed)
        tests = self.drawn(len(self.tests) * 2 // 3, seed).tests
        return replace(self, tests=[
            replace(test, cost=round(test.cost * 2 ** rng.uniform(-1, 1))) for test in tests])


def point_of(subset: dict[str, Any]) -> Point:
    return subset["cost"], subset["coverage"], subset["faults"]


def problems_in(folder: Path) -> Iterator[Problem]:
    """Every NAME.json and NAME.json.xz of `folder` that is a problem file."""
    for path in sorted([*folder.glob("*.json"), *folder.glob("*.json.xz")]):
        data = path.read_bytes()
        content = json.loads(lzma.decompress(data) if path.suffix == ".xz" else data)
        if "format" in content:
            yield Problem(path.name.partition(".json")[0],
                          content.get("weights") or [1] * content["requirements"],
                          content.get("faults", 0),
                          [Test(test["cost"], test["covers"], test.get("faults", ()))
                           for test in content["tests"]])


def paretest(build: Path, command: str, file: Path, *options: str,
             faults: bool = False) -> tuple[Any, Measurement]:
    """Runs a command on a problem file, and returns its JSON and what it took."""
    objectives = "cost,coverage,faults" if faults else "cost,coverage"
    run = measure([build / "bin/paretest", command, "--problem", file, "--json",
                   "--objectives", objectives, *options])
    # Lines of progress come first.
    return json.loads(run.output[run.output.index("{"):]), run
