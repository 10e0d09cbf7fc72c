"""CBC and pagmo. Both are slow, so their results are kept in a folder and used again."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from measure import measure
from selection.problems import Point, Problem

CBC_LIMIT_S = 60


def kept(folder: Path, question: bytes, answer: Callable[[], Any]) -> Any:
    path = folder / f"{hashlib.sha256(question).hexdigest()[:20]}.answer"
    if not path.exists():
        path.write_text(json.dumps(answer()))
    return json.loads(path.read_text())


def cbc_model(problem: Problem, budget: int) -> str:
    """Most coverage within a budget. CBC is given equal requirements already merged."""
    tests = range(len(problem.tests))
    groups = list(enumerate(problem.groups.items()))
    return "\n".join([
        "Maximize", *(f" + {weight} y{group}" for group, (_, weight) in groups),
        "Subject To", *(f" + {problem.tests[test].cost} x{test}" for test in tests),
        f" <= {budget}",
        *(f" y{group} " + "\n ".join(f"- x{test}" for test in coverers) + " <= 0"
          for group, (coverers, _) in groups),
        "Bounds", *(f" y{group} <= 1" for group, _ in groups),
        "Binary", *(f" x{test}" for test in tests), "End", ""])


def cbc_coverage(problem: Problem, budget: int, folder: Path) -> tuple[int, bool, float]:
    """The coverage of CBC's subset, whether CBC proved it optimal, and its CPU seconds."""
    model = cbc_model(problem, budget)

    def solve() -> tuple[int, bool, float]:
        (folder / "model.lp").write_text(model)
        run = measure(["cbc", "model.lp", "sec", str(CBC_LIMIT_S), "solve", "solution", "solution"],
                      folder)
        verdict, *lines = (folder / "solution").read_text().splitlines()
        variables = (line.removeprefix("**").split()[1:3] for line in lines)
        cost, coverage, _ = problem.evaluate(
            int(name[1:]) for name, value in variables if name[0] == "x" and float(value) > 0.5)
        fits = cost <= budget  # Its tolerances can let it overspend.
        return coverage if fits else 0, fits and verdict.startswith("Optimal"), run.cpu_s

    coverage, proved, cpu_s = kept(folder, model.encode(), solve)
    return coverage, proved, cpu_s


def pagmo_points(build: Path, file: Path, faults: bool, folder: Path) -> tuple[list[Point], float]:
    """The best subsets that NSGA-II evaluated, and its CPU seconds."""
    objectives = "3" if faults else "2"

    def evolve() -> tuple[list[list[int]], float]:
        run = measure([build / "tests/pagmo_front", file, objectives])
        return [list(map(int, line.split())) for line in run.output.splitlines()], run.cpu_s

    points, cpu_s = kept(folder, file.read_bytes() + objectives.encode(), evolve)
    return [(cost, coverage, found) for cost, coverage, found in points], cpu_s
