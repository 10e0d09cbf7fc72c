"""Prints C++ functions of random control flow. An EDIT other than 0 alters each in one place.

They call what the scenario changes/random_edits.sh defines.
"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass
class Statement:
    """Its bodies go where its text has a $."""
    text: str
    bodies: list[list["Statement"]] = field(default_factory=list)

    def __str__(self) -> str:
        pieces = self.text.split("$")
        bodies = ["\n".join(map(str, body)) for body in self.bodies]
        return "".join(piece + body for piece, body in zip(pieces, [*bodies, ""]))


def condition(dice: random.Random) -> str:
    number = dice.randrange(32)
    return dice.choice([f"x & {1 << number % 5}", f"x == {number}", f"x > {number}",
                        f"(trail.hash & 7) == {number % 8}", f"__builtin_expect(x == {number}, 0)"])


def simple(dice: random.Random, in_loop: bool) -> Statement:
    number = dice.randrange(8)
    exits = ["return last(trail, sum)", f"throw Error{number % 3}()", "goto out"]
    leave = dice.choice(exits + ["break", "continue"] * in_loop)
    common = [f"note(trail, {number});", f"risk(trail, x, {number});",
              f"if ({condition(dice)}) {leave};"]
    rare = [f"rarely(trail, {number});", f'text(trail, "{number}");', f"sum += {number};",
            f"safely(trail, {number});"]
    return Statement(dice.choice(3 * common + rare))


def outline(dice: random.Random, kind: str) -> str:
    if kind == "if":
        return f"if ({condition(dice)}) {{$}} else {{$}}"
    if kind == "switch":
        cases = (f"case {label}: {{$}} {'break;' * (dice.random() < 0.8)}"
                 for label in dice.sample(range(10), 6))
        return f"switch (x % 10) {{ {' '.join(cases)} }}"
    if kind == "for":
        return f"for (int i = 0; i < {dice.choice(['3', 'x % 4'])}; ++i) {{$}}"
    if kind == "try":
        return f"try {{$}} catch ({dice.choice(['Error0&', 'Error1&', 'Error2&', '...'])}) {{$}}"
    return f"{{ Guard guard{{trail, {dice.randrange(4)}}}; $}}"


def body(dice: random.Random, depth: int, in_loop: bool) -> list[Statement]:
    statements = []
    for _ in range(dice.randint(1, 3)):
        kind = dice.choice(["", "", "if", "if", "switch", "for", "try", "try", "{"])
        if not kind or depth == 0:
            statements.append(simple(dice, in_loop))
            continue
        text = outline(dice, kind)
        inner_depth = 0 if kind == "switch" else depth - 1
        statements.append(Statement(text, [body(dice, inner_depth, in_loop or kind == "for")
                                           for _ in range(text.count("$"))]))
    return statements


def places(statements: list[Statement]) -> Iterator[tuple[list[Statement], int]]:
    for index, statement in enumerate(statements):
        yield statements, index
        for inner in statement.bodies:
            yield from places(inner)


def edit(dice: random.Random, function: list[Statement]) -> None:
    everywhere = list(places(function))
    compound = [(siblings, index) for siblings, index in everywhere if siblings[index].bodies]
    siblings, index = dice.choice(compound if compound and dice.random() < 0.5 else everywhere)
    chosen = siblings[index]
    kind = chosen.text.split()[0]
    way = dice.randrange(4)
    if "break;" in chosen.text and not chosen.bodies:
        chosen.text = chosen.text.replace("break", "continue")
    elif kind in ("if", "try", "{") and chosen.bodies and way == 0:
        siblings.insert(index, chosen.bodies[0].pop(0))
    elif chosen.bodies and way == 1 and index + 1 < len(siblings):
        chosen.bodies[0].append(siblings.pop(index + 1))
    elif chosen.bodies and way == 2:
        dice.shuffle(chosen.bodies)
    elif chosen.bodies:
        chosen.text = outline(dice, kind)
    elif way == 0:
        del siblings[index]
    elif way == 1:
        siblings[index] = Statement(dice.choice([outline(dice, "{"), "try {$} catch (Error0&) {}"]),
                                    [[chosen]])
    else:
        siblings[index:index + way - 2] = [simple(dice, False)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("count", "seed", "edit"):
        parser.add_argument(name, type=int)
    arguments = parser.parse_args()
    print('#include "trail.h"')
    for number in range(arguments.count):
        dice = random.Random(f"{arguments.seed} {number}")
        function = body(dice, 2, False) + body(dice, 2, False)
        if arguments.edit:
            edit(random.Random(f"{arguments.seed} {number} {arguments.edit}"), function)
        start = f"int f{number}(Trail& trail, int x) {{ int sum = x; {{$}}"
        print(Statement(start, [function]), "out: return last(trail, sum); }")
    names = ", ".join(f"f{number}" for number in range(arguments.count))
    print(f"Function* const functions[] = {{{names}}};")


if __name__ == "__main__":
    main()
