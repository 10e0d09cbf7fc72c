"""Prints Markdown tables of the results that mutation.py wrote.

Paretest's catches by share of time come from real ctest runs, with rising budgets until one fails.
The other policies are worked out from the tests' recorded times and the failing sets, and are
favoured: random and cheapest-first pay nothing for starting a program, and a test that was left
unrun after many crashes counts as failing.
"""

import argparse
import json
import math
import random
import statistics
from pathlib import Path
from typing import Any

SHARES = [2, 5, 10]
RANDOM_ORDERS = 100


def rate(caught: float, total: int) -> str:
    """A percentage with its 95% Wilson interval."""
    z = 1.96
    share = caught / total
    centre = (share + z * z / (2 * total)) / (1 + z * z / total)
    half = z * math.sqrt(share * (1 - share) / total + (z / (2 * total)) ** 2) / (1 + z * z / total)
    return f"{100 * share:.1f} ({100 * (centre - half):.0f}-{100 * (centre + half):.0f})"


def fitting(order: list[str], costs: dict[str, int], share: int) -> set[str]:
    """Takes the tests in order, passing over those that do not fit."""
    left = sum(costs.values()) * share / 100
    chosen = set()
    for name in order:
        if costs[name] <= left:
            left -= costs[name]
            chosen.add(name)
    return chosen


def caught_within(mutant: Any, share: int) -> bool:
    return any(run["failed"] for budget, run in mutant["runs"].items() if int(budget[:-1]) <= share)


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |")


def print_safety(baseline: Any, mutants: list[Any], killed: list[Any]) -> None:
    tests, total_us = len(baseline["time_us"]), sum(baseline["time_us"].values())
    print(f"{tests} tests, of which {len(baseline['always_affected'])} are always affected")
    print(f"{len(mutants)} mutants, {len(killed)} killed, "
          f"{sum(len(mutant['failed']) for mutant in killed)} failures, "
          f"{sum(bool(mutant['missed']) for mutant in killed)} mutants with a missed failure")
    for label, key, whole in (("tests that execute the change", "direct", tests),
                              ("tests affected", "affected", tests),
                              ("tests run", "chosen", tests), ("time", "chosen_us", total_us)):
        shares = [100 * mutant[key] / whole for mutant in mutants]
        print(f"share of {label}: median {statistics.median(shares):.1f}%, "
              f"mean {statistics.mean(shares):.1f}%")
    for mutant in killed:
        if mutant["missed"]:
            print("MISS", mutant["edit"], mutant["missed"], "alone:", mutant["missed_alone"])


def print_catches(baseline: Any, killed: list[Any]) -> None:
    times_us = baseline["time_us"]
    names = list(times_us)
    ones = dict.fromkeys(names, 1)
    failing = [set(mutant["failed"] + mutant["unrun"]) for mutant in killed]
    generator = random.Random(1)
    shuffled = [generator.sample(names, len(names)) for _ in range(RANDOM_ORDERS)]
    cheapest = [sorted(names, key=times_us.__getitem__)]

    def caught(selections: list[set[str]]) -> str:
        counts = [sum(not chosen.isdisjoint(each) for each in failing) for chosen in selections]
        return rate(statistics.mean(counts), len(killed))

    def cells(orders: list[list[str]], costs: dict[str, int]) -> list[str]:
        return [caught([fitting(order, costs, share) for order in orders]) for share in SHARES]

    ranks = [mutant["first_failure"] for mutant in killed if mutant["first_failure"] is not None]
    print()
    print_row("Policy", *(f"{share}% of {unit}" for unit in ("time", "tests") for share in SHARES))
    print_row(*["---"] * (1 + 2 * len(SHARES)))
    print_row("Random", *cells(shuffled, times_us), *cells(shuffled, ones))
    print_row("Cheapest first", *cells(cheapest, times_us), *cells(cheapest, ones))
    print_row("Change-blind", *(caught([set(baseline["blind"][f"{share}%"])]) for share in SHARES),
              *cells([baseline["blind_order"]], ones))
    print_row("Paretest",
              *(rate(sum(caught_within(mutant, share) for mutant in killed), len(killed))
                for share in SHARES),
              *(rate(sum(rank < len(names) * share // 100 for rank in ranks), len(killed))
                for share in SHARES))
    fastest_us = [min(times_us[name] for name in each) for each in failing]
    print_row("Best possible",
              *(rate(sum(each <= sum(times_us.values()) * share / 100 for each in fastest_us),
                     len(killed)) for share in SHARES), *["100"] * len(SHARES))
    print()


def print_times(baseline: Any, killed: list[Any]) -> None:
    full = baseline["full"]
    print(f"whole ctest command, all tests: {full['wall_s']:.2f} s wall, {full['cpu_s']:.2f} s CPU")
    runs = [mutant["runs"][f"{SHARES[0]}%"] for mutant in killed]
    wall_s, cpu_s = (statistics.median(run[key] for run in runs) for key in ("wall_s", "cpu_s"))
    print(f"median at {SHARES[0]}%: {wall_s:.2f} s wall, {cpu_s:.2f} s CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, nargs="+", help="work folders of mutation.py")
    for work in parser.parse_args().work:
        records = [json.loads(line) for line in (work / "mutants.jsonl").read_text().splitlines()]
        baseline = records[0]
        mutants = [record for record in records if record["kind"] == "mutant"]
        killed = [mutant for mutant in mutants if mutant["failed"]]
        crowd = [record["run"]["failed"] for record in records if record["kind"] == "crowd"]
        print(f"\n## {work.name}\n")
        if not killed:
            print("no mutant has been killed yet")
            continue
        print_safety(baseline, mutants, killed)
        if not baseline["blind"]:
            continue
        print_catches(baseline, killed)
        if crowd:
            print(f"among nine harmless edits, 5%: {rate(sum(crowd), len(crowd))} of {len(crowd)}")
        print_times(baseline, killed)


if __name__ == "__main__":
    main()
