#pragma once

#include "selection/engine/cover.h"
#include "selection/engine/target.h"
#include "selection/random.h"

namespace paretest {

/// Improves `cover` by simulated annealing on its value less `cost_price` times its cost, steering
/// that price so as to stay near the target's limit. Only `candidates` are added. Cools as the
/// effort runs out, and offers the target what it finds.
void anneal(const Model& model, std::span<const TestIndex> candidates, double cost_price,
            Cover& cover, Target& target, Random& random, Effort& effort);

/// Moves `cover` greedily to the target's limit, and offers it.
void settle(Cover& cover, Target& target);

}  // namespace paretest
