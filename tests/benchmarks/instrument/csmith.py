"""Checks that the pass does not miscompile, on random C programs from Csmith.

Each program is compiled to assembly once, and assembled with and without the pass. Both results
must print the same checksum, and the pass must not have left the file alone. gcc and clang take
turns. It needs the Debian packages csmith and libcsmith-dev.
"""

import argparse
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from measure import measure

LEVELS = ["-O0", "-O1", "-O2", "-O3", "-Os"]
COMPILERS = [["gcc"], ["clang-22", "-fno-integrated-as"]]
PLAIN_LIMIT_S = 0.2  # Many programs never end.
COUNTED_LIMIT_S = 20
TIMED_OUT = 124


def result_of(assembler: str | Path, folder: Path, limit_s: float) -> str | None:
    """What the program prints, or None if it runs too long."""
    measure([assembler, "random.s", "-o", "random.o"], folder)
    measure(["gcc", "-fuse-ld=gold", "random.o", "-o", "random"], folder)
    done = measure(["timeout", str(limit_s), "./random"], folder, check=False)
    return None if done.status == TIMED_OUT else f"{done.status} {done.output}"


def check(seed: int, folder: Path, tally: Counter[str]) -> None:
    measure(["csmith", "--seed", str(seed), "--max-funcs", "3", "--max-block-depth", "4",
             "--max-array-dim", "2", "--output", "random.c"], folder)
    for level in LEVELS:
        measure([*COMPILERS[seed % 2], level, "-g1", "-w", "-I/usr/include/csmith", "-S",
                 "random.c"], folder)
        expected = result_of("as", folder, PLAIN_LIMIT_S)
        if expected is None:
            tally["programs that run too long"] += 1
            return
        if result_of(folder / "as", folder, COUNTED_LIMIT_S) != expected:
            raise SystemExit(f"seed {seed} at {level} prints something else with counters")
        if b"Paretest\0" not in (folder / "random.o").read_bytes():
            raise SystemExit(f"seed {seed} at {level} was left alone")
        tally[f"agree at {level}"] += 1
        listing = subprocess.check_output(["objdump", "-d", "random.o"], cwd=folder, text=True)
        tally["increments that keep the flags"] += listing.count("%rax,%gs:")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--paretest", type=Path, default=Path("build"), help="Paretest's build")
    parser.add_argument("--programs", type=int, default=300)
    parser.add_argument("--minutes", type=float, default=60, help="start no program after this")
    parser.add_argument("--first-seed", type=int, default=1)
    arguments = parser.parse_args()
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(arguments.paretest / "libexec/paretest/paretest-as", folder / "as")
        assembler = shutil.which(measure(["gcc", "-print-prog-name=as"]).output.strip())
        (folder / "pass.conf").write_text(f"{assembler}\n{folder}\n{folder}\n")
        end_s = time.monotonic() + arguments.minutes * 60
        for seed in range(arguments.first_seed, arguments.first_seed + arguments.programs):
            if time.monotonic() < end_s:
                check(seed, folder, tally)
    for what, count in sorted(tally.items()):
        print(f"{count:6} {what}")


if __name__ == "__main__":
    main()
