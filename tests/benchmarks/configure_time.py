"""Measures what Paretest adds to the CPU time of configuring a project.

Without --source it makes a project of many libraries in layers, with a test program for each.
"""

import argparse
import random
import tempfile
from pathlib import Path

from measure import measure

LAYERS = 8
LINKS_PER_LIBRARY = 3


def write_project(root: Path, libraries: int) -> None:
    """Writes one folder per library. Each library links a few of the layer below."""
    generator = random.Random(1)
    width = max(libraries // LAYERS, LINKS_PER_LIBRARY)
    top = ["cmake_minimum_required(VERSION 4.4)", "project(Large CXX)", "enable_testing()",
           "find_package(GTest REQUIRED)"]
    for index in range(libraries):
        layer_start = index // width * width
        below = range(max(layer_start - width, 0), layer_start)
        links = generator.sample(below, min(LINKS_PER_LIBRARY, len(below)))
        folder = root / f"part{index}"
        folder.mkdir(parents=True)
        (folder / "part.cpp").touch()
        (folder / "part_test.cpp").touch()
        (folder / "CMakeLists.txt").write_text(f"""
add_library(part{index} part.cpp)
target_include_directories(part{index} PUBLIC .)
target_link_libraries(part{index} PRIVATE {" ".join(f"part{link}" for link in links)})
add_executable(test{index} part_test.cpp)
target_link_libraries(test{index} PRIVATE part{index} GTest::gtest_main)
add_test(NAME test{index} COMMAND test{index})
""")
        top.append(f"add_subdirectory(part{index})")
    (root / "CMakeLists.txt").write_text("\n".join(top))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("module", type=Path, help="what `paretest cmake-module` prints")
    parser.add_argument("--source", type=Path, help="a project to configure")
    parser.add_argument("--libraries", type=int, default=1000)
    parser.add_argument("--cmake", default="cmake")
    parser.add_argument("-D", dest="settings", action="append", default=[], metavar="NAME=VALUE")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        source = arguments.source or Path(scratch, "source")
        if arguments.source is None:
            write_project(source, arguments.libraries)
        include = f"-DCMAKE_PROJECT_INCLUDE={arguments.module.absolute()}"
        variants: dict[str, list[str]] = {"plain": [], "paretest": [include]}
        for name, options in variants.items():
            command = [arguments.cmake, "-GNinja", f"-S{source}", f"-B{scratch}/{name}", *options,
                       *(f"-D{setting}" for setting in arguments.settings)]
            print(f"{name:9} {min(measure(command).cpu_s for _ in range(3)):.2f} s")


if __name__ == "__main__":
    main()
