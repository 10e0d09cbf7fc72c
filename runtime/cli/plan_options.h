#pragma once

// What `select` and `explain` share: the ctest command whose plan they show.

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "planning/plan.h"

namespace paretest {

struct PlanOptions {
  std::string budget;
  std::string shard;
  std::optional<std::uint64_t> jobs;
};

/// The options that fill `options`, which must outlive them.
[[nodiscard]] std::vector<Option> plan_options(PlanOptions& options);

/// What is not given comes from where ctest would take it. Throws UserError for a mistyped value.
[[nodiscard]] PlanRequest plan_request(const PlanOptions& options, const Build& build);

/// -B and -C, for the commands that take no problem file.
struct BuildOptions {
  std::string folder = ".";
  std::string build_type;

  [[nodiscard]] Build read() const { return read_build(folder, build_type); }

  /// False outside a build if PARETEST_DB alone names the history, for commands that only read it.
  [[nodiscard]] bool needs_build() const;
  [[nodiscard]] fs::path history() const;
};

[[nodiscard]] std::vector<Option> build_options(BuildOptions& options);

/// Writes the file that --output names. Throws UserError if that would replace a history.
void write_output(const fs::path& path, std::string_view text);

}  // namespace paretest
