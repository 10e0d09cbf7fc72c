#pragma once

// The algorithms of Yoo and Harman (ISSTA 2007) and of Behura and Nayak (2011), and two classic
// minimisers. They are kept as published, for comparison, and borrow no search from the engine.

#include "selection/algorithms.h"

namespace paretest {

/// Every prefix of the additional greedy order.
[[nodiscard]] Front greedy_front(const Problem& problem, const SearchOptions& options,
                                 const Evolution& evolution);

/// Deb's NSGA-II. Returns the best of its last generation.
[[nodiscard]] Front nsga2_front(const Problem& problem, const SearchOptions& options,
                                const Evolution& evolution);

/// NSGA-II on three islands, each leaning to one objective. Returns the best that it ever saw.
[[nodiscard]] Front vnsga2_front(const Problem& problem, const SearchOptions& options,
                                 const Evolution& evolution);

/// A genetic algorithm with one objective: reach `coverage`, and then cost little.
[[nodiscard]] Subset genetic_minimum(const Problem& problem, Weight coverage,
                                     const SearchOptions& options, const Evolution& evolution);

// Each of these lists tests in the order that it takes them, until they cover all that can be.

/// Chvatal's rule with weighted requirements.
[[nodiscard]] std::vector<TestIndex> weighted_greedy_order(const Problem& problem);

/// Harrold, Gupta and Soffa's heuristic. It knows neither costs nor weights.
[[nodiscard]] std::vector<TestIndex> hgs_order(const Problem& problem);

/// Tallam and Gupta's delayed greedy, with costs.
[[nodiscard]] std::vector<TestIndex> delayed_greedy_order(const Problem& problem);

}  // namespace paretest
