#pragma once

#include "selection/engine/cover.h"
#include "selection/engine/incumbent.h"
#include "selection/random.h"

namespace paretest {

/// Improves `cover` by simulated annealing on its value less `cost_price` times its cost, steering
/// that price so as to stay near the incumbent's limit. Only `candidates` are added. Cools as the
/// effort runs out, and offers the incumbent what it finds.
void anneal(const Model& model, std::span<const TestIndex> candidates, double cost_price,
            Cover& cover, Incumbent& incumbent, Random& random, Effort& effort);

/// Moves `cover` greedily to the incumbent's limit, and offers it.
void settle(Cover& cover, Incumbent& incumbent);

}  // namespace paretest
