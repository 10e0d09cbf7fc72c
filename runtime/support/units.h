#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace paretest {

using Microseconds = std::int64_t;
using Instructions = std::uint64_t;

/// Microseconds since 1970.
[[nodiscard]] Microseconds now_us();

/// "850 us", "12 ms", "1.25 s", "3m 20s", "2h 05m".
[[nodiscard]] std::string duration_text(Microseconds duration_us);

/// "1 test", "2 tests".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

/// "97.3%". Reads 100% only when `part` is all of `whole`, and 0% only when it is none.
[[nodiscard]] std::string share_text(double part, double whole);

}  // namespace paretest
