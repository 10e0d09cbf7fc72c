#include "history/outcome.h"

#include <algorithm>
#include <array>

#include "support/bytes.h"

namespace paretest {
namespace {

constexpr std::array<std::string_view, 7> names = {"passed",  "failed",  "crashed",    "timed_out",
                                                   "skipped", "not_run", "interrupted"};

}  // namespace

std::string_view name_of(Outcome outcome) {
  return names.at(static_cast<std::size_t>(outcome));
}

Outcome outcome_named(std::string_view name) {
  const auto* const found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw MalformedBytes("an outcome has an unknown name");
  return static_cast<Outcome>(found - names.begin());
}

}  // namespace paretest
