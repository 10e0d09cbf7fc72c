"""A project under study: its sources, its build with Paretest, and its history."""

import argparse
import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import measure

# Goes before any command that runs broken code.
CONFINED = ["prlimit", f"--data={2 << 30}", "--core=0"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paretest", type=Path, help="the paretest program")
    parser.add_argument("source", type=Path, help="the project, which is copied and not altered")
    parser.add_argument("work", type=Path, help="a folder for the copy, its build and the results")
    parser.add_argument("-D", dest="settings", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--target", action="append", default=[], help="build only this")


@dataclass
class CtestRun:
    failed: bool
    wall_s: float
    cpu_s: float


class Subject:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.paretest = str(arguments.paretest.resolve())
        self.work: Path = arguments.work.resolve()
        self.source = self.work / "source"
        self.build_folder = self.work / "build"
        self.history = self.work / "history.db"
        self.settings = [f"-D{setting}" for setting in arguments.settings]
        self.targets = ["--target", *arguments.target] if arguments.target else []

    def configure(self) -> None:
        module = subprocess.check_output([self.paretest, "cmake-module"], text=True).strip()
        subprocess.run(["cmake", "-GNinja", "-S", str(self.source), "-B", str(self.build_folder),
                        "-DCMAKE_BUILD_TYPE=Debug", f"-DCMAKE_PROJECT_INCLUDE={module}",
                        *self.settings], check=True, stdout=subprocess.DEVNULL)

    def build(self) -> bool:
        command = ["cmake", "--build", str(self.build_folder), "-j1", *self.targets]
        return subprocess.run(command, capture_output=True).returncode == 0

    def environment(self, history: Path, budget: str) -> dict[str, str]:
        return {**os.environ, "PARETEST_DB": str(history), "PARETEST_BUDGET": budget}

    def select(self, budget: str) -> Any:
        command = [self.paretest, "select", "-B", str(self.build_folder), "--json"]
        return json.loads(subprocess.check_output(command,
                                                  env=self.environment(self.history, budget)))

    def ctest(self, budget: str, keep: bool, timeout_s: float = 600) -> CtestRun:
        """Runs ctest. Unless `keep` is set, what it records is thrown away."""
        history = self.history
        if not keep:
            history = Path(shutil.copyfile(self.history, self.work / "throwaway.db"))
        run = measure([*CONFINED, "ctest", "--timeout", str(timeout_s)], self.build_folder,
                      self.environment(history, budget), check=False)
        return CtestRun("The following tests FAILED" in run.output, run.wall_s, run.cpu_s)

    def launches(self) -> Any:
        """The CTest tests, as ctest lists them."""
        listing = subprocess.check_output(["ctest", "--show-only=json-v1"],
                                          cwd=self.build_folder,
                                          env=self.environment(self.history, "all"))
        return json.loads(listing)["tests"]
