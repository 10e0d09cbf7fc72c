"""`paretest compare` on each problem of a folder, in the form of Yoo and Harman's Tables 3 and 4:
each algorithm's points that the reference front does not dominate, out of those that it found.

    python3 -m selection.paper_tables BUILD FOLDER [--tests N] [--faults] [--runs N]
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

from selection.problems import paretest, problems_in

ALGORITHMS = ("auto", "greedy", "nsga2", "vnsga2")


def cell(score: dict[str, Any]) -> str:
    good, size = score["undominated"], score["size"]
    if score["runs"] == 1:
        return f"{good['mean']:,.0f} of {size['mean']:,.0f}"
    return f"{good['mean']:,.1f} ± {good['deviation']:.1f} of {size['mean']:,.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="Paretest's build folder")
    parser.add_argument("folder", type=Path, help="holds the problem files")
    parser.add_argument("--tests", type=int, help="draw a suite of this many tests from each")
    parser.add_argument("--faults", action="store_true", help="use three objectives")
    parser.add_argument("--runs", default="20", help="of each random algorithm")
    options = parser.parse_args()
    print(f"| Problem | Reference | {' | '.join(ALGORITHMS)} | p, nsga2 and vnsga2 |")
    with tempfile.TemporaryDirectory() as scratch:
        for problem in problems_in(options.folder):
            suite = problem.drawn(options.tests, 1) if options.tests else problem
            if options.faults and not any(test.faults for test in suite.tests):
                continue
            result, _ = paretest(options.build, "compare", suite.write(Path(scratch, "suite.json")),
                                 "--algorithms", ",".join(ALGORITHMS), "--runs", options.runs,
                                 faults=options.faults)
            cells = " | ".join(map(cell, result["algorithms"]))
            print(f"| {problem.name} | {result['reference']['size']:,} | {cells} | "
                  f"{result['welch'][-1]['p']:.2g} |", flush=True)


if __name__ == "__main__":
    main()
