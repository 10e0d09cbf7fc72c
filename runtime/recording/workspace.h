#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "program/program.h"
#include "project/build.h"
#include "recording/effects.h"
#include "recording/linked_code.h"
#include "recording/recording.h"

namespace paretest {

/// The build as it is on disk now. Reads each program and input once, on first use.
class Workspace {
 public:
  /// `build` must outlive it.
  explicit Workspace(const Build& build) : build_(build) {}

  [[nodiscard]] const Build& build() const { return build_; }

  /// The program made of these portable paths, or null if one cannot be read.
  [[nodiscard]] const Program* program(const std::vector<std::string>& modules);

  /// Reads these programs, and what their executables were linked from, on all cores.
  void read_ahead(const std::set<std::vector<std::string>>& programs);

  /// Calls Program::forget_counters() for each program that has been read.
  void forget_counters();

  /// `module` and the instrumented libraries that it needs, in the loader's order, as portable
  /// paths: what program() takes, for a module that has no recording.
  [[nodiscard]] std::vector<std::string> instrumented_modules(const std::string& module);

  /// Today's digest of an input.
  [[nodiscard]] Digest input_digest(InputKind kind, const std::string& portable_path);

  /// The input as it is today.
  [[nodiscard]] Input input(InputKind kind, const std::string& portable_path) {
    return {kind, portable_path, input_digest(kind, portable_path)};
  }

  /// `module` and all the shared libraries that it needs and that can be found, in the loader's
  /// order.
  [[nodiscard]] std::vector<fs::path> loaded_with(const fs::path& module);

  /// The files with anything uninstrumented in them that the linker read to make `module`.
  [[nodiscard]] std::vector<fs::path> link_files(const fs::path& module);

  /// What `module` says of itself, or null if it cannot be read.
  [[nodiscard]] const Module* describe(const fs::path& module);

  [[nodiscard]] const LinkedCode& linked_code(const fs::path& file);

  /// The effects in program(instrumented_modules(module)).
  [[nodiscard]] const std::vector<Effect>& effects(const std::string& module);

 private:
  [[nodiscard]] std::unique_ptr<Program> read_program(const std::vector<std::string>& modules);
  [[nodiscard]] std::vector<fs::path> all_link_files(const fs::path& module) const;
  [[nodiscard]] Digest compute_digest(InputKind kind, const std::string& portable_path);
  [[nodiscard]] bool is_instrumented(const fs::path& module);
  [[nodiscard]] Digest library_digest(const fs::path& file);
  [[nodiscard]] Digest link_digest(const fs::path& module);
  [[nodiscard]] fs::path find_library(const Module& user, const std::string& name) const;

  const Build& build_;
  ModuleCache modules_;
  std::map<std::vector<std::string>, std::unique_ptr<Program>> programs_;
  std::map<std::pair<InputKind, std::string>, Digest> digests_;
  std::map<fs::path, LinkedCode> linked_code_;
  std::map<std::string, std::vector<Effect>> effects_;
};

}  // namespace paretest
