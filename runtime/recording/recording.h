#pragma once

// What a test depended on when it last ran, in terms that outlive the build.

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
};

/// The numbers are stored.
enum class InputKind : std::uint8_t {
  file = 0,     ///< A file's content, a folder's names, or the absence of either.
  program = 1,  ///< A helper program.
  library = 2,  ///< An uninstrumented shared library.
  link = 3,     ///< How a module was linked, with its uninstrumented code and global effects.
};

/// Something other than instrumented code that a test depended on.
struct Input {
  InputKind kind = InputKind::file;
  std::string path;  ///< Portable.
  Digest digest = 0;
};

/// The code and inputs that one stretch of execution used.
struct Footprint {
  std::vector<BlockWord> blocks;  ///< Ascending by function, then by word.
  std::vector<Input> inputs;
  std::string unknown;  ///< Why it may have used more. Empty when the footprint is complete.
};

/// The numbers are stored.
enum class Role : std::uint8_t {
  own = 0,           ///< The test's fixture and body.
  statics = 1,       ///< Initialised function-local statics that the test reaches.
  suite = 2,         ///< SetUpTestSuite and TearDownTestSuite.
  startup = 3,       ///< Initialisers, main and environments.
  shared_state = 4,  ///< Other tests of the process that touched a global that this one touches.
};

struct Part {
  Role role = Role::own;
  std::shared_ptr<const Footprint> footprint;  ///< Shared between recordings where equal.
};

/// The program that a recording was made in.
struct ProgramVersion {
  std::vector<std::string>
      modules;        ///< Portable paths of the executable and instrumented libraries.
  Digest digest = 0;  ///< Program::digest().
};

/// Complete in itself: whether a test is affected never depends on another test's recording.
struct Recording {
  std::shared_ptr<const ProgramVersion> program;
  std::vector<Part> parts;
};

}  // namespace paretest
