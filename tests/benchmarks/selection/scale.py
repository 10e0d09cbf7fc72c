"""`select` on generated suites of 100,000 tests, 1,000,000 requirements and 12 million entries,
and on suites a tenth that size.

    python3 -m selection.scale BUILD
"""

import argparse
import multiprocessing
import random
import tempfile
from pathlib import Path

from selection.problems import Problem, Test, paretest

REQUIREMENTS_PER_TEST = 10
BUDGETS = ("0.5%", "2%", "10%")


def modular(rng: random.Random, size: int) -> set[int]:
    """Some shared code, much of one module, and a few lines from anywhere."""
    module = rng.randrange(size // 1000) * 1000
    return {*(rng.randrange(2000) for _ in range(20)),
            *(module + int(1000 * rng.random() * rng.random()) for _ in range(93)),
            *(rng.randrange(size) for _ in range(15))}


def uniform(rng: random.Random, size: int) -> set[int]:
    """No structure at all, which is the worst case for the bound."""
    return {rng.randrange(size) for _ in range(120)}


def generate(shape: str, test_count: int, file: Path) -> None:
    rng = random.Random(1)
    size = test_count * REQUIREMENTS_PER_TEST
    covers = {"modular": modular, "uniform": uniform}[shape]
    tests = [Test(1 + int(rng.lognormvariate(6, 1.2)), sorted(covers(rng, size)))
             for _ in range(test_count)]
    Problem(shape, [1] * size, 0, tests).write(file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="Paretest's build folder")
    build = parser.parse_args().build
    print("| Shape | Budget | Gap | CPU s | Peak MB | CPU s at a tenth | Ratio |")
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small.json"), Path(scratch, "large.json")
        for shape in ("modular", "uniform"):
            for arguments in ((shape, 10_000, small), (shape, 100_000, large)):
                # This process stays small, as its size would count in the peak of its children.
                with multiprocessing.Pool(1) as pool:
                    pool.apply(generate, arguments)
            for budget in BUDGETS:
                _, tenth = paretest(build, "select", small, "--budget", budget)
                result, run = paretest(build, "select", large, "--budget", budget)
                print(f"| {shape} | {budget} | {result['gap']:.2%} | {run.cpu_s:.1f} | "
                      f"{run.peak_mb:.0f} | {tenth.cpu_s:.2f} | {run.cpu_s / tenth.cpu_s:.1f}x |",
                      flush=True)


if __name__ == "__main__":
    main()
