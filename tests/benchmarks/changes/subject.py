"""A project under study: its sources, its build with Paretest, and its history."""

import argparse
import json
import os
import resource
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MEMORY_LIMIT_BYTES = 3 << 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paretest", type=Path, help="the paretest program")
    parser.add_argument("source", type=Path, help="the project, which is copied and not altered")
    parser.add_argument("work", type=Path, help="a folder for the copy, its build and the results")
    parser.add_argument("-D", dest="settings", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--target", action="append", default=[], help="build only this")


def limit_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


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
        return self.timed_ctest(self.environment(history, budget), timeout_s)

    def timed_ctest(self, environment: dict[str, str], timeout_s: float) -> CtestRun:
        start_s, start_cpu_s = time.monotonic(), children_cpu_s()
        result = subprocess.run(["ctest", "--timeout", str(timeout_s)],
                                cwd=self.build_folder, env=environment, capture_output=True,
                                preexec_fn=limit_memory)
        failed = b"The following tests FAILED" in result.stdout
        return CtestRun(failed, time.monotonic() - start_s, children_cpu_s() - start_cpu_s)

    def launches(self) -> Any:
        """The CTest tests, as ctest lists them."""
        listing = subprocess.check_output(["ctest", "--show-only=json-v1"],
                                          cwd=self.build_folder,
                                          env=self.environment(self.history, "all"))
        return json.loads(listing)["tests"]
