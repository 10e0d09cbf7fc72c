#pragma once

// What a test depended on when it last ran, in terms that outlive the build.

#include <algorithm>
#include <compare>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "support/digest.h"

namespace paretest {

/// One version of one function. Indexes a FunctionCatalog.
using FunctionId = std::uint32_t;

/// Up to 64 executed blocks of a function: bit b stands for block 64 * word + b.
struct BlockWord {
  FunctionId function = 0;
  std::uint32_t word = 0;
  std::uint64_t bits = 0;

  friend bool operator==(const BlockWord&, const BlockWord&) = default;
};

/// The numbers are stored.
enum class InputKind : std::uint8_t {
  file = 0,      ///< A file's content, a folder's names, or the absence of either.
  program = 1,   ///< The instrumented code of a helper program and its libraries.
  library = 2,   ///< An uninstrumented library or object, or a linker script.
  link = 3,      ///< A module's link flags, the libraries that it needs, and uncounted code.
  effects = 4,   ///< What a module's code does to the whole process: see effects.h.
  tree = 5,      ///< A file's content, or that of every file in a folder, at any depth.
  presence = 6,  ///< Whether a path is a file, a folder, something else or nothing.
};

/// Something other than instrumented code that a test depended on.
struct Input {
  InputKind kind = InputKind::file;
  std::string path;  ///< Portable.
  Digest digest = 0;

  friend auto operator<=>(const Input&, const Input&) = default;
};

/// The code and inputs that one stretch of execution used.
struct Footprint {
  std::vector<BlockWord> blocks;  ///< Ascending by function, then by word.
  std::vector<Input> inputs;      ///< Ascending.
  std::string unknown;  ///< Why it may have used more. Empty when the footprint is complete.
  /// Another run may take other branches of the same functions, as with threads, clocks or chance.
  bool may_vary = false;

  friend bool operator==(const Footprint&, const Footprint&) = default;
};

/// The numbers are stored.
enum class Role : std::uint8_t {
  own = 0,           ///< The test's fixture and body.
  statics = 1,       ///< Initialised function-local statics that the test reaches.
  suite = 2,         ///< SetUpTestSuite and TearDownTestSuite.
  startup = 3,       ///< Initialisers, main and environments.
  shared_state = 4,  ///< Earlier tests of the process that may have left state for this one.
  steered = 5,       ///< Functions of its own in which such state may choose the path.
  unplaced = 6,      ///< No code. It touches such state, but has never run after all earlier tests.
};

/// Whether a part of a recording counts as the test's coverage.
[[nodiscard]] constexpr bool is_coverage(Role role) {
  return role == Role::own || role == Role::statics || role == Role::suite;
}

struct Part {
  Role role = Role::own;
  std::shared_ptr<const Footprint> footprint;  ///< Shared between recordings where equal.
};

/// The program that a recording was made in.
struct ProgramVersion {
  /// Portable paths of the executable and instrumented libraries.
  std::vector<std::string> modules;
  Digest digest = 0;  ///< Program::digest(), or 0 if the recording joins two versions.
  /// The low halves of the fingerprints of the project's own non-test functions. Ascending.
  std::vector<std::uint32_t> product_functions;
};

/// Complete in itself: whether a test is affected never depends on another test's recording.
struct Recording {
  std::shared_ptr<const ProgramVersion> program;
  std::vector<Part> parts;  ///< The test's own comes first. Any other role may occur many times.
};

[[nodiscard]] inline bool has_role(const Recording& recording, Role role) {
  return std::ranges::contains(recording.parts, role, &Part::role);
}

/// Whether an earlier case of its process may leave state for the test.
[[nodiscard]] inline bool inherits_state(const Recording& recording) {
  return has_role(recording, Role::shared_state) || has_role(recording, Role::unplaced);
}

/// Whether the test is known to touch a mutable global in a process that others may share. Of one
/// that touches only numbers, that is known once it has run without some of the others.
[[nodiscard]] inline bool touches_globals(const Recording& recording) {
  return std::ranges::any_of(recording.parts, [](const Part& part) {
    return part.role == Role::unplaced || (part.role == Role::steered && part.footprint->may_vary);
  });
}

[[nodiscard]] inline bool has_function(const Footprint& footprint, FunctionId function) {
  return std::ranges::binary_search(footprint.blocks, function, {}, &BlockWord::function);
}

/// Whether the function is part of the test's coverage.
[[nodiscard]] inline bool covers(const Recording& recording, FunctionId function) {
  return std::ranges::any_of(recording.parts, [&](const Part& part) {
    return is_coverage(part.role) && has_function(*part.footprint, function);
  });
}

}  // namespace paretest
