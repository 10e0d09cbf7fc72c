#include "support/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

namespace paretest {

Microseconds now_us() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

std::string duration_text(Microseconds duration_us) {
  const auto exact = static_cast<double>(duration_us);
  if (duration_us < 1000) return fmt::format("{} us", duration_us);
  if (duration_us < 999'500) return fmt::format("{:.3g} ms", exact / 1e3);
  if (duration_us < 60'000'000) return fmt::format("{:.3g} s", exact / 1e6);
  const Microseconds seconds = (duration_us + 500'000) / 1'000'000;
  if (seconds < 3600) return fmt::format("{}m {:02}s", seconds / 60, seconds % 60);
  return fmt::format("{}h {:02}m", seconds / 3600, seconds / 60 % 60);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string share_text(double part, double whole) {
  if (part >= whole) return "100%";
  if (part <= 0) return "0%";
  return fmt::format("{:.1f}%", std::clamp(100 * part / whole, 0.1, 99.9));
}

}  // namespace paretest
