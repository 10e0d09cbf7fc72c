"""Learns which GoogleTest cases fail, from their programs' own output and without Paretest.

After a crash or a hang the program is started again with the cases that are left.
"""

import os
import re
import select
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from changes.subject import CONFINED

PROGRESS = re.compile(rb"\[ +(RUN|OK|FAILED|SKIPPED) +\] ([^ ,\n]+\.[^ ,\n]+)")
# A case hangs when it has used this much more CPU time than it was recorded to take, or stalls.
HANG_FACTOR = 5
HANG_MARGIN_S = 0.2
STALL_S = 30
# Threads that fight over a lock can take many times their usual CPU time, so a case that was not
# selected gets longer before it counts as a missed failure.
UNSELECTED_HANG_MARGIN_S = 10
# Cases that are selected anyway are no longer run after this many crashes or hangs.
MOST_CRASHES = 40
MOST_HANGS = 3


@dataclass
class Verdicts:
    failed: set[str] = field(default_factory=set)
    unrun: set[str] = field(default_factory=set)
    crashes: int = 0
    hangs: int = 0


def cpu_s(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def start(launch: Any, flag_file: Path) -> "subprocess.Popen[bytes]":
    properties = {each["name"]: each["value"] for each in launch["properties"]}
    settings = dict(each.split("=", 1) for each in properties.get("ENVIRONMENT", []))
    return subprocess.Popen([*CONFINED, *launch["command"], f"--gtest_flagfile={flag_file}"],
                            cwd=properties["WORKING_DIRECTORY"], env={**os.environ, **settings},
                            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def watch(process: "subprocess.Popen[bytes]", pending: dict[str, Any], verdicts: Verdicts) -> None:
    """Follows one process to its end, and takes the cases that it ran out of `pending`."""
    assert process.stdout is not None
    running, any_started, rest = None, False, b""
    since_cpu_s, since_s, hung = 0.0, time.monotonic(), False
    while not hung:
        # Taken before the output is read, so that time spent on a later case is never counted.
        used_s = cpu_s(process.pid)
        if select.select([process.stdout], [], [], 0.05)[0]:
            chunk = os.read(process.stdout.fileno(), 1 << 16)
            if not chunk:
                break
            lines, _, rest = (rest[-4096:] + chunk).rpartition(b"\n")
            events = PROGRESS.findall(lines)
            for status, name in events:
                test = pending.pop(name.decode(), None) if status == b"RUN" else running
                if status == b"FAILED" and test is not None:
                    verdicts.failed.add(test["name"])
                running, any_started = test if status == b"RUN" else None, True
            if events:
                since_cpu_s, since_s = cpu_s(process.pid), time.monotonic()
            time.sleep(0.002)
        allowed_s = HANG_MARGIN_S + (HANG_FACTOR * running["time_us"] / 1e6 if running else 1)
        if running and not running["affected"]:
            allowed_s += UNSELECTED_HANG_MARGIN_S
        hung = (used_s - since_cpu_s > allowed_s
                or time.monotonic() - since_s > STALL_S + allowed_s)
    if hung:
        process.kill()
    process.communicate()
    if running is not None:
        verdicts.failed.add(running["name"])
        verdicts.hangs += hung
        verdicts.crashes += not hung
    elif not any_started:
        verdicts.failed.update(test["name"] for test in pending.values() if process.returncode)
        pending.clear()


def find_failures(launches: Any, plan: Any, work: Path) -> Verdicts:
    """Runs every case of `plan` that is not affected, and the others as far as is practical."""
    verdicts = Verdicts()
    flag_file = work / "gtest-flags.txt"
    for launch in launches:
        pending = {test["name"].partition(":")[2]: test for test in plan["tests"]
                   if test["ctest_name"] == launch["name"] != test["name"]}
        while pending:
            flag_file.write_text(f"--gtest_color=no\n--gtest_filter={':'.join(pending)}\n")
            watch(start(launch, flag_file), pending, verdicts)
            if verdicts.crashes >= MOST_CRASHES or verdicts.hangs >= MOST_HANGS:
                verdicts.unrun.update(test["name"] for test in pending.values() if test["affected"])
                pending = {case: test for case, test in pending.items() if not test["affected"]}
    return verdicts
