"""Times `faults`, `backtest`, `report` and the report's page on a history of 1,000 runs.

Given a build that ctest has run in, the runs are added to a copy of its history, and the report
includes its Pareto front. Run it from tests/benchmarks, as `python3 -m ledger.scale`, after
building the target long_history.
"""

import argparse
import shutil
from pathlib import Path

from measure import measure, median_of

PAGE_SCRIPT = """
document.body.offsetHeight;
console.log(`page: ready after ${performance.now().toFixed(0)} ms`);
const find = (selector) => document.querySelector(selector);
const type = (input, value) => { input.value = value; input.dispatchEvent(new Event('input')); };
const [largest] = data.faults.toSorted((one, other) => other.tests.length - one.tests.length);
for (const [name, act] of Object.entries({
  'sort the tests': () => find('#tests th button').click(),
  'search the tests': () => type(find('#tests input'), 'e'),
  'move the slider': () => find('#budget input') && type(find('#budget input'), 200),
  'open the largest fault': () => { location.hash = faultAddress(largest); route(); },
})) {
  const start = performance.now();
  act();
  document.body.offsetHeight;
  console.log(`page: ${name} in ${(performance.now() - start).toFixed(0)} ms`);
}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paretest_build", type=Path, help="Paretest's own build folder")
    parser.add_argument("work", type=Path, help="a folder for the history and the report")
    parser.add_argument("--build", nargs=2, type=Path, metavar=("FOLDER", "HISTORY"))
    parser.add_argument("--runs", type=int, default=1000)
    arguments = parser.parse_args()
    work, tree = arguments.work.resolve(), arguments.paretest_build.resolve()
    work.mkdir(parents=True, exist_ok=True)
    history, page, script = work / "history.db", work / "report.html", work / "timing.js"
    if not history.exists():
        if arguments.build:
            shutil.copyfile(arguments.build[1], history)
        print(measure([tree / "tests/long_history", history, str(arguments.runs)]).output, end="")

    build = ["-B", str(arguments.build[0].resolve())] if arguments.build else []
    for command in (["faults"], ["faults", "--json"], ["backtest"], ["report", "-o", page.name]):
        taken = median_of([measure([tree / "bin/paretest", *command, *build], work,
                                   {"PARETEST_DB": str(history)}) for _ in range(3)])
        print(f"{' '.join(command)}: {taken.wall_s:.2f} s wall, {taken.cpu_s:.2f} s CPU, "
              f"{taken.peak_mb:.0f} MB")
    print(f"history {history.stat().st_size / 1e6:.0f} MB, page {page.stat().st_size / 1e6:.1f} MB")
    script.write_text(PAGE_SCRIPT)
    print(measure([Path(__file__).parents[2] / "tools/run-page.sh", page, script]).output, end="")


if __name__ == "__main__":
    main()
