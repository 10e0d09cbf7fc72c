"""Paretest's engine beside pagmo's NSGA-II and CBC, on a folder of problem files.

    cmake --build BUILD --target paretest pagmo_front
    python3 -m selection.beside_peers BUILD FOLDER [--reference FILE] [--vary SEED]

A reference file maps each problem's name to what is known of it, all optional:
"optima", pairs of a budget and its greatest coverage; "full_cover_cost"; "front", true pairs of
cost and coverage; and "all_faults", objects with a "budget" and the greatest "coverage" within it
that reveals so many "faults". Without optima, CBC's answers are the ones to reach.

Exits with 1 if Paretest misses a value, states a false bound, or is beaten by a point of pagmo's.
"""

import argparse
import bisect
import itertools
import json
import random
import statistics
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from selection.peers import cbc_coverage, pagmo_points
from selection.problems import Point, Problem, paretest, point_of, problems_in

BUDGET_SHARES = (0.007, 0.015, 0.03, 0.06, 0.12, 0.25, 0.4, 0.6, 0.8, 0.95)  # Of a full cover.


class Front:
    """Answers how much coverage some points offer for a budget and a number of faults."""

    def __init__(self, points: list[Point]) -> None:
        self.points = sorted(points)
        self.costs = [cost for cost, _, _ in self.points]
        self.best: dict[int, list[int]] = {}

    def coverage(self, budget: int, faults: int = 0) -> int:
        if faults not in self.best:
            self.best[faults] = list(itertools.accumulate(
                (coverage if found >= faults else -1 for _, coverage, found in self.points), max,
                initial=0 if faults == 0 else -1))
        return self.best[faults][bisect.bisect_right(self.costs, budget)]


class Benchmark:
    def __init__(self, options: argparse.Namespace, work: Path) -> None:
        self.options = options
        self.work = work
        self.asked: Counter[str] = Counter()
        self.passed: Counter[str] = Counter()
        self.gaps: list[float] = []
        self.proved = 0
        self.select_s = self.cbc_s = 0.0

    def check(self, problem: Problem, kind: str, holds: bool, detail: object) -> None:
        self.asked[kind] += 1
        self.passed[kind] += holds
        if not holds:
            print(f"{problem.name}: not so: {kind}: {detail}")

    def front(self, problem: Problem, file: Path, faults: bool) -> tuple[Front, str]:
        result, run = paretest(self.options.build, "front", file, faults=faults)
        for subset in random.Random(1).choices(result["points"], k=50):
            problem.checked(subset)
        front = Front([point_of(subset) for subset in result["points"]])
        cells = f"{len(front.points):,}{' exact' * result['exact']} | {run.cpu_s:.2f}"
        if "pagmo" in self.options.without:
            return front, f"{cells} | |"
        rivals, pagmo_s = pagmo_points(self.options.build, file, faults, self.work)
        better = [(cost, coverage, found) for cost, coverage, found in rivals
                  if coverage > front.coverage(cost, found)]
        self.check(problem, "no point of pagmo's is better", not better, better[:5])
        return front, f"{cells} | {pagmo_s:.1f} | {pagmo_s / run.cpu_s:.0f}x"

    def select(self, problem: Problem, file: Path, front: Front, budget: int,
               optimum: int | None) -> None:
        result, run = paretest(self.options.build, "select", file, "--budget", str(budget))
        cost, coverage, _ = problem.checked(result)
        self.gaps.append(result["gap"])
        self.proved += result["optimal"]
        self.select_s += run.cpu_s
        best = max(optimum or 0, coverage)
        if "cbc" not in self.options.without:
            found, proved, cpu_s = cbc_coverage(problem, budget, self.work)
            self.cbc_s += cpu_s
            best = max(best, found)
            if proved:
                self.check(problem, "select equals what CBC proved", coverage == found, budget)
        self.check(problem, "select is optimal", cost <= budget and coverage == best, budget)
        self.check(problem, "select's bound holds", result["bound"] >= best, budget)
        self.check(problem, "the front has the optimum", front.coverage(budget) == best, budget)

    def run(self, problem: Problem, known: dict[str, Any]) -> None:
        file = problem.write(self.work / "problem.json")
        front, two = self.front(problem, file, False)
        full_cost, whole, _ = problem.checked(paretest(self.options.build, "minimize", file)[0])
        least = known.get("full_cover_cost", full_cost)
        self.check(problem, "minimize and the front have the cheapest full cover",
                   full_cost == least and front.coverage(least) == whole, least)
        for budget, optimum in known.get("optima") or [
                (int(full_cost * share), None) for share in BUDGET_SHARES]:
            self.select(problem, file, front, budget, optimum)
        for cost, coverage in known.get("front", []):
            self.check(problem, "the front has the true point",
                       front.coverage(cost - 1) < front.coverage(cost) == coverage, cost)
        three = "| | |"
        if problem.fault_count:
            layers, three = self.front(problem, file, True)
            for goal in known.get("all_faults", []):
                found = layers.coverage(goal["budget"], goal["faults"])
                self.check(problem, "the front has the optimum with all faults",
                           found == goal["coverage"], goal)
        print(f"| {problem.name} | {len(problem.tests):,} | {two} | {three} |", flush=True)

    def summarise(self) -> None:
        for kind, count in self.asked.items():
            print(f"{kind}: {self.passed[kind]} of {count}")
        print(f"select proved {self.proved} of {len(self.gaps)} budgets, with a median gap of "
              f"{statistics.median(self.gaps):.3%}, in {self.select_s:.2f} CPU s")
        if self.cbc_s:
            print(f"CBC took {self.cbc_s:.1f} CPU s: {self.cbc_s / self.select_s:.0f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=Path, help="Paretest's build folder")
    parser.add_argument("folder", type=Path, help="holds the problem files")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--reference", type=Path, help="known optima")
    source.add_argument("--vary", type=int, metavar="SEED", help="use thinned, re-costed copies")
    parser.add_argument("--without", nargs="+", choices=["cbc", "pagmo"], default=[])
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keeps the peers' results")
    options = parser.parse_args()
    reference = json.loads(options.reference.read_text()) if options.reference else {}
    with tempfile.TemporaryDirectory() as scratch:
        work = options.keep or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        benchmark = Benchmark(options, work)
        print("| Problem | Tests" + " | Points | CPU s | pagmo | Ratio" * 2 + " |")
        for problem in problems_in(options.folder):
            varied = problem if options.vary is None else problem.varied(options.vary)
            benchmark.run(varied, reference.get(problem.name, {}))
    benchmark.summarise()
    raise SystemExit(benchmark.passed != benchmark.asked)


if __name__ == "__main__":
    main()
