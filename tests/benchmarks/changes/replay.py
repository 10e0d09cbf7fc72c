"""Replays a project's last commits forwards, running only what each one affects.

The history is recorded in full once, at the commit before them, and from then on holds only what
the selected tests recorded. At each commit all the tests also run apart from it, to learn their
time and whether a failure was left out.
"""

import argparse
import subprocess

from changes.oracle import find_failures
from changes.subject import Subject, add_arguments


def git(subject: Subject, *arguments: str) -> str:
    return subprocess.check_output(["git", "-C", str(subject.source), *arguments], text=True)


def check_out(subject: Subject, commit: str) -> None:
    git(subject, "checkout", "--quiet", "--detach", commit)
    subject.configure()
    if not subject.build():
        raise SystemExit(f"{commit} does not build")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--commits", type=int, default=20)
    parser.add_argument("--last", default="HEAD", help="the commit to end with")
    arguments = parser.parse_args()
    subject = Subject(arguments)
    last = subprocess.check_output(["git", "-C", arguments.source, "rev-parse", arguments.last],
                                   text=True).strip()
    if not subject.source.exists():
        subprocess.run(["git", "clone", "--quiet", arguments.source, subject.source], check=True)
    first, *commits = git(subject, "log", "--first-parent", "--reverse", "--format=%h",
                          f"-{arguments.commits + 1}", last).split()
    check_out(subject, first)
    subject.history.unlink(missing_ok=True)
    subject.ctest("all", keep=True)

    print("commit files tests affected failed missed full_s affected_s full_cpu_s affected_cpu_s")
    rows = []
    for commit in commits:
        check_out(subject, commit)
        files = git(subject, "diff", "--name-only", f"{commit}~", commit).splitlines()
        plan = subject.select("affected")
        failed = find_failures(subject.launches(), plan, subject.work).failed
        full = subject.ctest("all", keep=False)
        affected = subject.ctest("affected", keep=True)
        row = [len(files), len(plan["tests"]), len(plan["order"]), len(failed),
               len(failed - set(plan["order"])), full.wall_s, affected.wall_s, full.cpu_s,
               affected.cpu_s]
        rows.append(row)
        print(commit, *(round(value, 2) for value in row), *sorted(failed), flush=True)
    print("total", *(round(sum(column), 2) for column in zip(*rows)))


if __name__ == "__main__":
    main()
