"""Runs a recorded project in shards, and compares the longest with an even split."""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from measure import measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paretest", type=Path)
    parser.add_argument("build", type=Path)
    parser.add_argument("history", type=Path, help="which is only read")
    parser.add_argument("counts", type=int, nargs="+")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "history.db"
        for count in arguments.counts:
            predicted_us, measured_s, names = [], [], []
            for shard in range(1, count + 1):
                shutil.copy(arguments.history, copy)
                settings = {"PARETEST_DB": str(copy), "PARETEST_SHARD": f"{shard}/{count}",
                            "PARETEST_BUDGET": "all"}
                plan = json.loads(measure([arguments.paretest.resolve(), "select", "--json"],
                                          arguments.build, settings).output)
                predicted_us.append(plan["time_us"])
                names += [test["name"] for test in plan["tests"] if test["chosen"]]
                measured_s.append(measure(["ctest"], arguments.build, settings).cpu_s)
            print(f"{count} shards run {len(names)} tests, {len(set(names))} distinct, of "
                  f"{len(plan['tests'])}; the longest is predicted at "
                  f"{max(predicted_us) * count / sum(predicted_us):.3f} of their mean and "
                  f"{max(predicted_us) * count / plan['full_us']:.3f} of the suite over {count}, "
                  "and took "
                  f"{max(measured_s) * count / sum(measured_s):.3f} of their mean CPU time")


if __name__ == "__main__":
    main()
