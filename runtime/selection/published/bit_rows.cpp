#include "selection/published/bit_rows.h"

#include <fmt/core.h>

#include "support/user_error.h"

namespace paretest {

std::vector<Bits> bit_rows(const Lists& lists, std::size_t width) {
  constexpr std::size_t max_cells = 1'000'000'000;
  const std::size_t count = lists.starts.size() - 1;
  if (count * width > max_cells) {
    throw UserError{ExitCode::usage,
                    fmt::format("the suite is too large for this algorithm: tests times distinct "
                                "requirements is {}, and its limit is {}",
                                count * width, max_cells),
                    "use --algorithm auto or greedy"};
  }
  std::vector<Bits> rows(count, Bits(words_for(width)));
  for (std::size_t list = 0; list < count; ++list) {
    for (const std::uint32_t item : lists[list]) flip_bit(rows[list], item);
  }
  return rows;
}

}  // namespace paretest
