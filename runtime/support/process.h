#pragma once

#include <string>
#include <vector>

#include "support/files.h"

namespace paretest {

struct Process {
  std::vector<std::string> command;      ///< Never seen by a shell. The program is sought on PATH.
  fs::path folder;                       ///< Empty for the current one.
  std::vector<std::string> environment;  ///< "NAME=value", on top of the caller's own.
  int timeout_s = 600;
};

struct ProcessResult {
  bool succeeded = false;  ///< It started, and exited with 0 in time.
  std::string output;
  std::string errors;
};

/// Runs a process to its end with no standard input. Safe to call from several threads.
[[nodiscard]] ProcessResult run_process(const Process& process);

}  // namespace paretest
