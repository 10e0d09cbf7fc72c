"""Runs a command and measures it, for every benchmark."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Measurement:
    status: int
    wall_s: float
    cpu_s: float  # With that of the processes that it waited for.
    peak_mb: float  # Of the largest of those processes.
    output: str


def measure(command: Sequence[str | Path], folder: Path | None = None,
            settings: Mapping[str, str] | None = None, check: bool = True) -> Measurement:
    """Runs `command` with `settings` added to the environment. Standard error joins the output."""
    with tempfile.TemporaryFile() as output:
        start_s = time.monotonic()
        process = subprocess.Popen(command, cwd=folder, env={**os.environ, **(settings or {})},
                                   stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.monotonic() - start_s
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read().decode(errors="replace")
    if check and process.returncode != 0:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{text[-4000:]}")
    return Measurement(process.returncode, wall_s, usage.ru_utime + usage.ru_stime,
                       usage.ru_maxrss / 1024, text)


def median_of(measurements: Sequence[Measurement]) -> Measurement:
    """The median times and the greatest memory, with the last status and output."""
    return Measurement(measurements[-1].status,
                       statistics.median(each.wall_s for each in measurements),
                       statistics.median(each.cpu_s for each in measurements),
                       max(each.peak_mb for each in measurements), measurements[-1].output)
