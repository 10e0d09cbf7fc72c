#pragma once

// Every algorithm by its name: the default engine, "auto", and the published ones.

#include <optional>
#include <span>
#include <string_view>

#include "selection/front.h"
#include "selection/select.h"

namespace paretest {

/// What the genetic algorithms use in place of the papers' settings.
struct Evolution {
  std::optional<std::uint64_t> population;
  std::optional<std::uint64_t> generations;
};

struct FrontAlgorithm {
  std::string_view name;
  bool is_random = false;
  Front (*run)(const Problem&, const SearchOptions&, const Evolution&) = nullptr;
};

struct MinimizeAlgorithm {
  std::string_view name;
  bool is_random = false;
  /// Returns a subset that reaches the coverage, which the whole suite must do.
  Subset (*run)(const Problem&, Weight, const SearchOptions&, const Evolution&) = nullptr;
};

/// The default comes first.
[[nodiscard]] std::span<const FrontAlgorithm> front_algorithms();
[[nodiscard]] std::span<const MinimizeAlgorithm> minimize_algorithms();

/// Throw UserError, listing the names, if there is none such.
[[nodiscard]] const FrontAlgorithm& front_algorithm(std::string_view name);
[[nodiscard]] const MinimizeAlgorithm& minimize_algorithm(std::string_view name);

}  // namespace paretest
