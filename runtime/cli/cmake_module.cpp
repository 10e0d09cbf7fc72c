#include <fmt/core.h>

#include "cli/command.h"
#include "support/files.h"

namespace paretest {
namespace {

ExitCode print_module_path() {
  const fs::path prefix = fs::canonical("/proc/self/exe").parent_path().parent_path();
  const fs::path module = prefix / "share/paretest/cmake/Paretest.cmake";
  if (!fs::exists(module)) {
    throw UserError{ExitCode::setup, fmt::format("{} is missing", module.string()),
                    "keep bin, libexec and share together; put a link on PATH, not a copy"};
  }
  fmt::print("{}\n", module.string());
  return ExitCode::success;
}

}  // namespace

Command cmake_module_command() {
  return {.name = "cmake-module",
          .summary = "Print the path of the CMake module",
          .examples =
              "Example, which needs no edit to the project:\n"
              "  cmake -B build -DCMAKE_PROJECT_INCLUDE=\"$(paretest cmake-module)\"",
          .run = print_module_path};
}

}  // namespace paretest
