"""Profiles a GoogleTest program with Callgrind, case by case."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from measure import measure

CASE_RUNNER = "_ZN7testing8TestInfo3RunEv"  # Also called for the cases that a filter leaves out.
CASE_BODY = "_ZN7testing4Test3RunEv"


@dataclass
class Profile:
    own: Counter[str] = field(default_factory=Counter)  # Instructions, by function.
    calls: Counter[tuple[str, str]] = field(default_factory=Counter)  # By caller and callee.
    call_costs: Counter[tuple[str, str]] = field(default_factory=Counter)  # With their callees.


def read_profile(text: str, modules: Sequence[Path]) -> Profile:
    """Marks the functions of any other module with "@", as a library may have its own copies."""
    profile = Profile()
    caller = callee = mark = ""
    lines = iter(text.splitlines())
    for line in lines:
        if line[:1].isdigit():
            profile.own[caller] += int(line.split()[1])
        elif line.startswith("ob="):
            mark = "" if Path(line[3:]) in modules else "@"
        elif line.startswith("fn="):
            caller = re.sub(r"\.cold$", "", line[3:]) + mark
        elif line.startswith("cfn="):
            callee = line[4:].split("@")[0]
        elif line.startswith("calls="):
            profile.calls[caller, callee] += int(line[6:].split()[0])
            profile.call_costs[caller, callee] += int(next(lines).split()[1])
    return profile


def profile_cases(modules: Sequence[Path], flags: Sequence[str], dumps: Path) -> list[Profile]:
    """One profile for each case that the first module runs, in order."""
    measure(["valgrind", "--tool=callgrind", "--demangle=no", "--separate-recs=1",
             "--compress-strings=no", "--compress-pos=no", "--dump-line=no",
             f"--zero-before={CASE_RUNNER}", f"--dump-after={CASE_RUNNER}",
             f"--callgrind-out-file={dumps}/profile.%p", modules[0], *flags],
            modules[0].parent, {"LD_BIND_NOW": "1"}, check=False)
    # A child of a death test has a later process id, and finishes no case.
    paths = sorted(dumps.glob("profile.*.*"), key=lambda path: int(path.suffix[1:]))
    profiles = (read_profile(path.read_text(errors="replace"), modules) for path in paths)
    return [profile for profile in profiles if {CASE_BODY, CASE_BODY + "@"} & profile.own.keys()]


def with_aliases(symbols: set[str], modules: Sequence[Path]) -> set[str]:
    """Adds the other names of the same addresses, as Callgrind may use any of them."""
    names = set(symbols)
    for module in modules:
        by_address: dict[str, set[str]] = {}
        for line in measure(["nm", "--defined-only", module]).output.splitlines():
            address, _, name = line.split()
            by_address.setdefault(address, set()).add(name)
        names.update(*(aliases for aliases in by_address.values() if aliases & symbols))
    return names
