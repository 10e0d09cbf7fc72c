// Fuzzes the readers of settings. Each either refuses a text with a UserError or gives a value in
// its range.

#include <cstdlib>

#include "planning/settings.h"
#include "support/user_error.h"

namespace paretest {
namespace {

bool reads_a_sound_budget(std::string_view text) {
  const Budget budget = parse_budget(text);
  const Budget again = parse_budget(budget.text);
  return budget.amount >= 0 && budget.amount <= (budget.kind == BudgetKind::percent ? 100 : 1e18) &&
         again.kind == budget.kind && again.amount == budget.amount;
}

bool reads_a_sound_shard(std::string_view text) {
  const Shard shard = parse_shard(text);
  return shard.index < shard.count;
}

bool reads_a_sound_age(std::string_view text) {
  return parse_age_us(text).value_or(0) >= 0;
}

}  // namespace
}  // namespace paretest

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace paretest;
  for (const auto check : {reads_a_sound_budget, reads_a_sound_shard, reads_a_sound_age}) {
    try {
      if (!check({reinterpret_cast<const char*>(data), size})) std::abort();
    } catch (const UserError& refusal) {
      if (refusal.next_step().empty()) std::abort();
    }
  }
  return 0;
}
