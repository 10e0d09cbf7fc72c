#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "history/test_names.h"
#include "support/digest_map.h"

namespace paretest {

/// The faults that count towards the fault objective, numbered from 0, by the tests that revealed
/// them. One fault can have half the suite, and every plan reads them all, so they are kept flat.
class RevealedFaults {
 public:
  RevealedFaults() = default;
  RevealedFaults(History& history, const TestNames& names);

  /// Ascending.
  [[nodiscard]] std::span<const std::uint32_t> of(std::string_view test) const;

 private:
  DigestMap tests_;                    ///< The ids of those that revealed any, by name.
  std::vector<std::uint32_t> starts_;  ///< By id, in `faults_`.
  std::vector<std::uint32_t> faults_;
};

}  // namespace paretest
