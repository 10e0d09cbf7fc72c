#include "cli/build_options.h"

#include <fmt/core.h>

#include <fstream>

#include "support/text.h"

namespace paretest {

bool BuildOptions::needs_build() const {
  return environment_value("PARETEST_DB").empty() || !folder.empty() ||
         fs::exists("CTestTestfile.cmake");
}

fs::path BuildOptions::history() const {
  return needs_build() ? read().history : fs::path(environment_value("PARETEST_DB"));
}

std::vector<Option> build_options(BuildOptions& options) {
  return {
      {"-B,--build", "DIR", "The build folder. Default: the current one", &options.folder},
      {"-C,--config", "NAME", "The configuration of a multi-config build", &options.build_type}};
}

void write_output(const fs::path& path, std::string_view text) {
  if (path == "-") return fmt::print("{}", text);
  constexpr std::string_view signature = "SQLite format 3";
  std::string start(signature.size(), '\0');
  if (std::error_code absent; fs::is_regular_file(path, absent)) {
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  }
  if (start == signature) {
    throw UserError{ExitCode::usage,
                    path.string() + " is a history or another database, and was left untouched",
                    "give --output another file"};
  }
  write_file(path, text);
}

}  // namespace paretest
