#include "instrument/line_arguments.h"

#include <array>

#include "instrument/blocks.h"

namespace paretest::instrument {
namespace {

struct LineTaker {
  std::string_view prefix;
  std::string_view part;  ///< Somewhere after the prefix. It pins down the parameters' types.
  int argument;           ///< From 1, counting `this`.
};

/// A clone, such as name.isra.0, may have lost parameters. That is safe, as no number follows a
/// line.
constexpr std::array<LineTaker, 21> line_takers = {{
    {"__assert_fail", "", 3},
    {"__assert_perror_fail", "", 3},
    {"_ZN7testing8internal12AssertHelperC", "4TypeEPKci", 4},
    {"_ZN7testing8internal12AssertHelperC", "4TypeESt17basic_string_view", 5},
    {"_ZN7testing8internal12CodeLocationC", "IcEEEi", 3},
    {"_ZN7testing8internal8GTestLogC", "SeverityEPKci", 4},
    {"_ZN7testing8internal16SuiteApiResolver", "CaseOrSuiteEPKci", 2},
    {"_ZN7testing8internal9DeathTest6CreateE", "iPPS1_", 4},
    {"_ZN7testing8internal8MockSpec", "18InternalExpectedAtEPKci", 3},
    {"_ZN7testing8internal8MockSpec", "26InternalDefaultActionSetAtEPKci", 3},
    {"_ZN7testing8internal14FunctionMocker", "17AddNewExpectationEPKci", 3},
    {"_ZN7testing8internal14FunctionMocker", "16AddNewOnCallSpecEPKci", 3},
    {"_ZN7testing8internal15LogWithLocationE", "SeverityEPKci", 3},
    {"_ZN7testing8internal15ExpectationBaseC", "EPKci", 3},
    {"_ZN7testing8internal18FormatFileLocation", "EPKci", 3},
    {"_ZN7testing4Mock31RegisterUseByOnCallOrExpectCallE", "PKci", 3},
    {"_ZN7testing11ScopedTraceC", "EPKci", 3},
    {"_ZN7testing11ScopedTrace9PushTraceE", "PKci", 3},
    {"_ZN7testing8internal26ParameterizedTestSuiteInfo", "25AddTestSuiteInstantiationE", 6},
    {"_ZN7testing8internal20TypedTestSuitePState11AddTestNameE", "PKci", 3},
    {"_ZN7testing8internal20TypedTestSuitePState25VerifyRegisteredTestNamesE", "PKcS3_i", 4},
}};

bool takes_line(std::string_view callee, int argument) {
  if (!callee.starts_with("_ZN7testing") && !callee.starts_with("__assert")) return false;

  for (const LineTaker& taker : line_takers) {
    if (taker.argument == argument && callee.starts_with(taker.prefix) &&
        callee.find(taker.part, taker.prefix.size()) != std::string_view::npos) {
      return true;
    }
  }
  return false;
}

/// Whether the argument that instruction `at` loads reaches a line taker, and nothing else.
bool only_passes_line(const Assembly& assembly, std::size_t index, std::uint32_t at, int argument) {
  constexpr int farthest_call = 32;
  const Routine& routine = assembly.routines[index];
  ++at;
  for (int step = 0; step < farthest_call && at < routine.instructions.size(); ++step) {
    const Instruction& instruction = routine.instructions[at++];
    const std::optional<SymbolId> target = named_target(routine, instruction);
    if (instruction.operation.flow == Flow::call) {
      return target && takes_line(assembly.symbols[*target].name, argument);
    }
    if (may_touch_argument(instruction.operation, argument)) return false;
    if (instruction.operation.flow == Flow::jump) {
      const auto position = target ? position_in(assembly, index, *target) : std::nullopt;
      if (!position) return false;
      at = *position;
    }
  }
  return false;
}

}  // namespace

std::vector<std::uint32_t> find_line_arguments(const Assembly& assembly, std::size_t routine) {
  std::vector<std::uint32_t> found;
  const std::vector<Instruction>& instructions = assembly.routines[routine].instructions;
  for (std::uint32_t at = 0; at < instructions.size(); ++at) {
    const int argument = constant_argument(instructions[at].operation);
    if (argument > 1 && only_passes_line(assembly, routine, at, argument)) found.push_back(at);
  }
  return found;
}

}  // namespace paretest::instrument
