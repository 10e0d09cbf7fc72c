#pragma once

// The linear relaxation of a model too large for the simplex method, solved roughly in a few dozen
// passes over it by an augmented Lagrangian method.
//
// A pass moves each test's share towards a profit of 0. An element's price falls in proportion as
// it is covered more than once, and rises as it is covered less; the price of cost follows the
// spending likewise. Subgradient steps, the usual choice, would leave no shares to round.

#include <vector>

#include "selection/engine/dual_bound.h"
#include "selection/engine/incumbent.h"

namespace paretest {

struct Relaxation {
  std::vector<float> shares;    ///< How much of each test is taken.
  std::vector<double> profits;  ///< Each test's, at the prices that gave the best bound.
  double cost_price = 0;
};

/// Starts from the incumbent's subset, tightens its bound, and runs until it settles or the effort
/// is out. `cost_price` is a first guess at what a unit of cost is worth.
[[nodiscard]] Relaxation search_prices(const Model& model, Incumbent& incumbent, double cost_price,
                                       Effort& effort);

}  // namespace paretest
