"""Writes a GoogleTest project of any size, for the benchmarks that take a project's path.

Its library has as many functions as it has tests. Each branches on its argument and calls others,
so that tests overlap as real ones do and each executes a few hundred functions.
"""

import argparse
import random
from pathlib import Path

FUNCTIONS_PER_FILE = 500
CASES_PER_SUITE = 50
LONGEST_US = 3000


def function(index: int, generator: random.Random) -> str:
    # Low numbers are the project's core, which most others call.
    calls = [f"step{int(index * generator.random() ** 3)}(x * {generator.randrange(3, 99, 2)}u + 1,"
             " depth - 1)" for _ in range(3)]
    return f"""unsigned step{index}(unsigned x, int depth) {{
  if (depth == 0)
    return x;
  if (x % {generator.randrange(2, 9)} == 0)
    x += {calls[0]};
  else if (x % {generator.randrange(2, 5)} == 1)
    x ^= {calls[1]};
  else
    x -= {index};
  return {calls[2]} >> 1;
}}
"""


def test_program(tests: int, longest_us: int) -> str:
    """Registers its cases in a loop, since ten thousand TEST macros take minutes to compile."""
    steps = ", ".join(f"step{index}" for index in range(tests))
    return f"""#include <gtest/gtest.h>
#include "steps.h"

static unsigned (*const steps[])(unsigned, int) = {{{steps}}};

struct Step : testing::Test {{
  explicit Step(unsigned number) : number(number) {{}}
  void TestBody() override {{
    const unsigned result = steps[number](number, 12);
    const unsigned share = number * 2654435761u >> 22;
    for (unsigned round = share * share / 1024 * {longest_us}ull / 4; round > 0; --round)
      sink = sink + round;
    EXPECT_LT(result, 1u << 31);
  }}
  unsigned number;
  volatile unsigned sink = 0;
}};

int main(int argc, char** argv) {{
  testing::InitGoogleTest(&argc, argv);
  for (unsigned number = 0; number < {tests}; ++number) {{
    testing::RegisterTest(("Part" + std::to_string(number / {CASES_PER_SUITE})).c_str(),
                          ("Case" + std::to_string(number)).c_str(), nullptr, nullptr, __FILE__,
                          __LINE__, [number]() -> Step* {{ return new Step(number); }});
  }}
  return RUN_ALL_TESTS();
}}
"""


def write_project(folder: Path, tests: int, discover: bool, seed: int,
                  longest_us: int = LONGEST_US) -> None:
    folder.mkdir(parents=True, exist_ok=True)

    generator = random.Random(seed)
    sources = []
    for first in range(0, tests, FUNCTIONS_PER_FILE):
        last = min(first + FUNCTIONS_PER_FILE, tests)
        sources.append(f"steps{first}.cpp")
        (folder / sources[-1]).write_text('#include "steps.h"\n' + "".join(
            function(index, generator) for index in range(first, last)))
    (folder / "steps.h").write_text(
        "".join(f"unsigned step{index}(unsigned, int);\n" for index in range(tests)))
    (folder / "steps_test.cpp").write_text(test_program(tests, longest_us))
    registration = ("gtest_discover_tests(steps_test)" if discover
                    else "add_test(NAME all COMMAND steps_test)")
    (folder / "CMakeLists.txt").write_text(f"""cmake_minimum_required(VERSION 4.4)
project(Steps CXX)
enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)
add_library(steps {" ".join(sources)})
add_executable(steps_test steps_test.cpp)
target_link_libraries(steps_test steps GTest::gtest)
{registration}
""")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tests", type=int, default=1000)
    parser.add_argument("--longest-us", type=int, default=LONGEST_US, help="roughly, of one test")
    parser.add_argument("--discover", action="store_true", help="one CTest test for each case")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    write_project(arguments.folder, arguments.tests, arguments.discover, arguments.seed,
                  arguments.longest_us)


if __name__ == "__main__":
    main()
