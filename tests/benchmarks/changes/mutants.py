"""One-line edits to C and C++ sources: faults of six kinds, and edits that alter no behaviour."""

import random
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

NOT_CODE = re.compile(r'//[^\n]*|/\*.*?\*/|^[ \t]*#(?:\\\n|[^\n])*|"(?:\\.|[^"\\\n])*"'
                      r"|'(?:\\.|[^'\\\n])*'", re.DOTALL | re.MULTILINE)
SWAPS = {" < ": " >= ", " <= ": " > ", " > ": " <= ", " >= ": " < ", " == ": " != ", " != ": " == ",
         " + ": " - ", " - ": " + ", " * ": " + ", " / ": " * ", " += ": " -= ", " -= ": " += ",
         " &&": " ||", " ||": " &&", "true": "false", "false": "true"}

# Each operator is a pattern and what becomes of the text that it matches.
OPERATORS: dict[str, tuple[str, Callable[[str], str]]] = {
    "relational": (r" (?:[<>]=?|[=!]=) ", SWAPS.__getitem__),
    "arithmetic": (r" (?:[-+]=?|/|\*(?= [\d(])) ", SWAPS.__getitem__),
    "logical": (r" &&| \|\||\btrue\b|\bfalse\b", SWAPS.__getitem__),
    "constant": (r"(?<![\w.])(?:0|[1-9]\d*)(?![\w.])", lambda number: str(int(number) + 1)),
    "negation": (r"(?<=\bif )\(.*\)(?=\s*\{?\s*$)", lambda condition: f"(!{condition})"),
    "deletion": (r"^\s+(?!return\b)[\w.>*:\[\]-]+(?:\(.*\)| [-+|]?= .*|\+\+);\s*$", lambda _: ";"),
}


@dataclass(frozen=True)
class Edit:
    file: str
    line: int
    text: str
    operator: str


def code_lines(file: Path) -> list[tuple[str, str]]:
    """Each line, and the same with comments, directives and the insides of literals blanked."""
    text = file.read_text(encoding="latin-1")
    code = NOT_CODE.sub(lambda match: re.sub(r"[^\n]", "_" if match[0][0] in "\"'" else " ",
                                             match[0]), text)
    return list(zip(text.split("\n"), code.split("\n")))


def faults(root: Path, files: list[str], generator: random.Random) -> Iterator[Edit]:
    """All the faults, in random order but with the operators taking turns."""
    by_operator: dict[str, list[Edit]] = {operator: [] for operator in OPERATORS}
    for file in files:
        for number, (line, code) in enumerate(code_lines(root / file), 1):
            for operator, (pattern, mutate) in OPERATORS.items():
                for match in re.finditer(pattern, code):
                    start, end = match.span()
                    text = line[:start] + mutate(line[start:end]) + line[end:]
                    by_operator[operator].append(Edit(file, number, text, operator))
    for edits in by_operator.values():
        generator.shuffle(edits)
    while any(by_operator.values()):
        yield from (edits.pop() for edits in by_operator.values() if edits)


def harmless_edits(root: Path, files: list[str]) -> list[Edit]:
    """Each puts an instruction that does nothing before a statement."""
    edits = []
    for file in files:
        previous = ""
        for number, (line, code) in enumerate(code_lines(root / file), 1):
            if re.match(r"\s+(if|for|return)\b", code) and previous.endswith(("{", ";")):
                edits.append(Edit(file, number, f'__asm__ volatile("nop");{line}', "harmless"))
            previous = code.rstrip() or previous
    return edits


@contextmanager
def applied(root: Path, edits: list[Edit]) -> Iterator[None]:
    originals = {edit.file: (root / edit.file).read_bytes() for edit in edits}
    try:
        for edit in edits:
            lines = (root / edit.file).read_bytes().split(b"\n")
            lines[edit.line - 1] = edit.text.encode("latin-1")
            (root / edit.file).write_bytes(b"\n".join(lines))
        yield
    finally:
        for file, original in originals.items():
            (root / file).write_bytes(original)
