"""Checks the pass against independent tools, on any CMake project that uses GoogleTest.

It builds the project in WORK/plain and WORK/paretest (and WORK/gcov for `lines`).

  costs     each sampled case's instructions against Callgrind's on the plain build
  weights   what Callgrind counts for each call that leaves instrumented code
  lines     each sampled case's lines against gcov's
  build     the CPU time that the pass adds to a sample of compilations, and to the links
  reading   the CPU time to read the program's tables and fingerprint it
"""

import argparse
import json
import re
import shlex
import statistics
import subprocess
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

from instrument.callgrind import Profile, profile_cases, with_aliases
from measure import measure, median_of
from recorder.overhead import Bench


class Study(Bench):
    def build(self, variant: str, *settings: str) -> None:
        if not (self.arguments.keep_builds and (self.work / variant).exists()):
            super().build(variant, *settings)

    def tool(self, *arguments: str | Path) -> list[list[str]]:
        output = measure([self.prefix / "tests/program_tool", *arguments]).output
        return [line.split("\t") for line in output.splitlines()]

    def modules(self, variant: str) -> list[Path]:
        """The test program, and those of its libraries that the project builds."""
        folder = (self.work / variant).resolve()
        program = folder / self.arguments.program
        libraries = map(Path, re.findall(r"=> (/.*) \(", measure(["ldd", program]).output))
        return [program, *(path for path in libraries if path.is_relative_to(folder))]

    @cached_property
    def flags(self) -> list[str]:
        return ["--gtest_brief=1", "--gtest_filter=" + ":".join(self.sample())]

    @cached_property
    def instrumented(self) -> set[str]:
        symbols = {fields[0] for fields in self.tool("functions", *self.modules("paretest"))}
        return with_aliases(symbols, self.modules("plain"))

    @cached_property
    def profiles(self) -> list[Profile]:
        self.empty_spool()
        return profile_cases(self.modules("plain"), self.flags, self.spool)


def ranks(values: Sequence[int]) -> list[float]:
    places: dict[int, list[int]] = {}
    for place, value in enumerate(sorted(values)):
        places.setdefault(value, []).append(place)
    return [statistics.mean(places[value]) for value in values]


def describe(ours: Sequence[int], theirs: Sequence[int]) -> str:
    ratios = sorted(one / other for one, other in zip(ours, theirs) if other > 0)
    points = ", ".join(f"{name} {ratios[round(share * (len(ratios) - 1))]:.3f}" for name, share in
                       (("least", 0), ("p5", 0.05), ("median", 0.5), ("p95", 0.95), ("most", 1)))
    return f"{points}; Spearman {statistics.correlation(ranks(ours), ranks(theirs)):.4f}"


def measure_costs(study: Study) -> None:
    profiles = study.profiles
    study.empty_spool()
    study.run_program("paretest", *study.flags)
    costs = study.tool("costs", study.spool)
    if len(costs) != len(profiles):
        raise SystemExit(f"{len(costs)} cases were recorded, and {len(profiles)} profiled")
    own, weighted = ([int(fields[column]) for fields in costs] for column in (1, 2))
    inside = [sum(count for name, count in profile.own.items() if name in study.instrumented)
              for profile in profiles]
    totals = [profile.own.total() for profile in profiles]
    for fields, ours, theirs in zip(costs, own, inside):
        if abs(ours - theirs) > 0.03 * theirs:
            print(f"  {fields[0]}: {ours} in instrumented code, but Callgrind counts {theirs}")
    print(f"{len(costs)} cases, as ratios to Callgrind's counts")
    print("instrumented code:      ", describe(own, inside))
    print("totals, without weights:", describe(own, totals))
    print("totals, with weights:   ", describe(weighted, totals))


def measure_weights(study: Study) -> None:
    """Lists callees by their summed share of each case's total, so that no one case dominates."""
    shares: dict[str, float] = {}
    per_call: dict[str, list[float]] = {}
    for profile in study.profiles:
        calls: Counter[str] = Counter()
        costs: Counter[str] = Counter()
        for (caller, callee), count in profile.calls.items():
            if caller in study.instrumented and callee not in study.instrumented:
                calls[callee] += count
                costs[callee] += profile.call_costs[caller, callee]
        for callee in +calls:
            shares[callee] = shares.get(callee, 0) + costs[callee] / profile.own.total()
            per_call.setdefault(callee, []).append(costs[callee] / calls[callee])
    for callee in sorted(shares, key=shares.__getitem__, reverse=True):
        print(f"{shares[callee] / len(study.profiles):8.3%} "
              f"{statistics.median(per_call[callee]):8.0f} {callee}")


def gcov_lines(study: Study, flag: str) -> dict[tuple[Path, int], bool]:
    """Whether the case ran each line of the project that gcov knows."""
    for stale in (study.work / "gcov").rglob("*.gcda"):
        stale.unlink()
    study.run_program("gcov", flag)
    dumps = [dump for dump in (study.work / "gcov").rglob("*.gcda")
             if not re.search(r"/g(test|mock)(_main)?\.dir/", str(dump))]
    reports = subprocess.check_output(["gcov", "--json-format", "--stdout", *dumps], text=True,
                                      stderr=subprocess.DEVNULL)
    ran: dict[tuple[Path, int], bool] = {}
    for file in (file for report in reports.splitlines() for file in json.loads(report)["files"]):
        path = Path(file["file"]).resolve()
        if path.is_relative_to(study.arguments.source) and "googletest" not in str(path):
            for line in file["lines"]:
                key = (path, line["line_number"])
                ran[key] = ran.get(key, False) or line["count"] > 0
    return ran


def text_of(path: Path, line: int) -> str:
    return lines_of(path)[line - 1]


@cache
def lines_of(path: Path) -> list[str]:
    return path.read_text(errors="replace").split("\n")


def is_statement(text: str) -> bool:
    """Labels, braces and the heads of functions have no instructions of their own."""
    text = re.sub(r"//.*|/\*.*?\*/|^\s*(case\b.*[^:]|\w+):(?!:)", "", text).strip()
    return re.search(r";\s*\}?$|^(\} )?(else )?(if|for|while|switch|return)\b", text) is not None


def measure_lines(study: Study) -> None:
    study.build("gcov", "-DCMAKE_C_FLAGS=--coverage", "-DCMAKE_CXX_FLAGS=--coverage")
    cases = study.sample()
    pairs = extra = 0
    missed: Counter[tuple[Path, int]] = Counter()
    for name in cases:
        ran = gcov_lines(study, f"--gtest_filter={name}")
        study.empty_spool()
        study.run_program("paretest", f"--gtest_filter={name}")
        ours = {(Path(path.replace("<source>", str(study.arguments.source))), int(line))
                for path, line in study.tool("lines", study.spool)}
        pairs += sum(ran.values())
        extra += sum(1 for key in ours if ran.get(key) is False and is_statement(text_of(*key)))
        missed.update(key for key, hit in ran.items() if hit and key not in ours)
    statements = 0
    for (path, line), count in missed.most_common():
        text = text_of(path, line)
        if is_statement(text):
            statements += count
            print(f"  missed {count} times: {path.name}:{line}: {text.strip()}")
    print(f"{len(cases)} cases, {pairs} pairs of case and line: {missed.total() / pairs:.2%} "
          f"missed, {statements / pairs:.3%} statements; "
          f"{extra / pairs:.2%} statements that gcov denies")


def commands_of(study: Study, variant: str) -> list[str]:
    listing = measure(["ninja", "-t", "commands", study.arguments.program], study.work / variant)
    return [re.sub(r"^\S*ccache ", "", line) for line in listing.output.splitlines()]


def measure_build(study: Study) -> None:
    """Compiles each file to assembly once, so that the compiler's noise stays out of the figure."""
    def cpu_s(command: Sequence[str | Path], variant: str) -> float:
        return median_of([measure(command, study.work / variant) for _ in range(3)]).cpu_s

    compilations = [shlex.split(line) for line in commands_of(study, "paretest")
                    if re.search(r" \"?-B.* -c ", line) and "--paretest-skip" not in line]
    sample = compilations[::max(len(compilations) // study.arguments.sample, 1)]
    assembly, output = study.spool / "unit.s", study.spool / "output"
    plain_s = added_s = 0.0
    for words in sample:
        the_pass = Path(next(word for word in words if word.startswith("-B"))[2:]) / "as"
        words[words.index("-o") + 1] = str(assembly)
        words[words.index("-MF") + 1] = str(output)
        compiler_s = measure([*words, "-S"], study.work / "paretest").cpu_s
        assembler_s, pass_s = (cpu_s([program, "--gdwarf-5", "-o", output, assembly], "paretest")
                               for program in ("as", str(the_pass)))
        plain_s += compiler_s + assembler_s
        added_s += pass_s - assembler_s

    def link_cpu_s(variant: str) -> float:
        link = next(step for step in commands_of(study, variant)[-1].split("&&") if " -o " in step)
        return cpu_s(["sh", "-c", re.sub(r" -o \S+", f" -o {output}", link)], variant)

    plain_link_s, link_s = link_cpu_s("plain"), link_cpu_s("paretest")
    scale = len(compilations) / len(sample)
    share = (added_s * scale + link_s - plain_link_s) / (plain_s * scale + plain_link_s)
    print(f"{len(sample)} of {len(compilations)} files: {plain_s:.1f} s, {added_s:.2f} s added; "
          f"link: {plain_link_s:.2f} s, {link_s - plain_link_s:.2f} s added; in all {share:.1%}")


def measure_reading(study: Study) -> None:
    rounds = [study.tool("time", *study.modules("paretest"))[0] for _ in range(11)]
    print(f"{rounds[0][0]} functions in "
          f"{statistics.median(float(fields[1]) for fields in rounds):.1f} ms")


MEASURES = {"costs": measure_costs, "weights": measure_weights, "lines": measure_lines,
            "build": measure_build, "reading": measure_reading}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measures", nargs="+", choices=MEASURES)
    parser.add_argument("--source", type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("--work", type=Path, required=True, help="keeps the builds between runs")
    parser.add_argument("--paretest", type=Path, default=Path("build"), help="Paretest's build")
    parser.add_argument("--program", type=Path, required=True, help="from the build folder")
    parser.add_argument("--sample", type=int, default=50, help="about how many cases or files")
    parser.add_argument("--keep-builds", action="store_true", help="use builds in WORK as they are")
    parser.add_argument("-D", dest="settings", action="append", default=[], metavar="NAME=VALUE")
    parser.set_defaults(rounds=1)
    arguments = parser.parse_args()
    study = Study(arguments)
    for name in arguments.measures:
        MEASURES[name](study)


if __name__ == "__main__":
    main()
