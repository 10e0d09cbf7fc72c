#pragma once

#include <cstdint>
#include <optional>

#include "instrument/x86_64.h"

namespace paretest::instrument {

/// The scratch registers that hold an address inside one variable.
class AddressHolders {
 public:
  /// After an operation that takes the address of the symbol that it names, if it is one.
  [[nodiscard]] static std::optional<AddressHolders> after(const Operation& operation);

  /// Moves past `operation`. Returns false if that might write through the address, or keep it.
  [[nodiscard]] bool pass(const Operation& operation);

  [[nodiscard]] bool empty() const { return held_ == 0; }
  /// Whether each holder has been loaded through, or has been the source of another.
  [[nodiscard]] bool all_have_served() const { return unused_ == 0; }

  friend bool operator==(const AddressHolders&, const AddressHolders&) = default;

 private:
  std::uint8_t held_ = 0;  ///< A bit for each register.
  std::uint8_t unused_ = 0;
};

}  // namespace paretest::instrument
