#include "history/outcome.h"

#include <algorithm>
#include <array>
#include <utility>

#include "support/bytes.h"

namespace paretest {
namespace {

constexpr std::array<std::string_view, 7> outcome_names = {
    "passed", "failed", "crashed", "timed_out", "skipped", "not_run", "interrupted"};

}  // namespace

std::string_view name_of(Outcome outcome) {
  return outcome_names.at(std::to_underlying(outcome));
}

Outcome outcome_named(std::string_view name) {
  const auto* const found = std::ranges::find(outcome_names, name);
  if (found == outcome_names.end()) throw MalformedBytes("an outcome has an unknown name");
  return static_cast<Outcome>(found - outcome_names.begin());
}

}  // namespace paretest
