#pragma once

// The linear relaxation, in which a test may be taken in part, solved by a dual simplex method
// made for it.
//
// There is a row for each element, "its tests' shares add up to 1", and one for the budget. A row
// is *met*, with a price of 0; *unmet*, priced at the element's whole weight; or *tight*. Only the
// tight rows and the tests that are taken in part enter the basis. They number dozens where a
// general solver would carry thousands of rows, so a dense inverse serves and a pivot takes
// microseconds. Any basis is a valid start, which is what branch and bound needs.

#include <optional>
#include <vector>

#include "selection/engine/basis_inverse.h"
#include "selection/engine/dual_bound.h"

namespace paretest {

/// Whether `steps` are likely to do. Pivots, and the steps of each, both grow with the model.
[[nodiscard]] inline bool suits_simplex(const Model& model, Steps steps) {
  const Steps size = Steps{model.test_count()} + model.element_count();
  return size <= 50'000 && size * size <= steps;
}

class Simplex {
 public:
  /// Everything that branching changes. Copy it to come back to it.
  struct State {
    std::vector<Choice> choices;
    std::vector<double> shares;      ///< 0 or 1 for a test outside the basis, and 0 within it.
    std::vector<double> moves;       ///< +1 or -1 if it is open and outside: where it may move.
    std::vector<double> profits;     ///< Kept for the open tests only.
    std::vector<double> prices;      ///< For each row; the budget's comes last.
    std::vector<double> sides;       ///< Positive if a row is met, negative if unmet, 0 if tight.
    std::vector<double> shortfalls;  ///< What the tests outside the basis leave of each row.
    std::vector<TestIndex> basic_tests;
    std::vector<std::uint32_t> tight_rows;
    BasisInverse inverse;
    double loss = 0;  ///< The dual objective at a budget of 0.
  };

  Simplex(const Model& model, Effort& effort);

  /// Starts from prices that suit the subset `tests`. Call it before anything else.
  void start_near(const Bits& tests);

  [[nodiscard]] const State& state() const { return state_; }
  void restore(const State& state);

  void fix(TestIndex test, Choice choice);

  /// Seeks the least cost at which the relaxation reaches `need.value`. Stops early once that is
  /// known to exceed `need.budget`, or after `max_pivots`. Returns an estimate of that cost.
  double solve(Need need, std::size_t max_pivots);

  /// The bound that the present prices give. Also clears the rounding errors that have gathered.
  DualBound certify();

  /// After `solve`: how much is taken of each of `state().basic_tests`.
  [[nodiscard]] std::span<const double> basic_shares() const { return basic_shares_; }

 private:
  /// A row or a basic test that is out of bounds, and which way its dual variable is to move.
  struct Violation {
    bool is_row = false;
    std::size_t index = 0;  ///< The row, or the test's place in the basis.
    double direction = 0;
    double amount = 0;
  };

  /// What ends a move of the prices.
  struct Stop {
    enum class Kind { none, own_bound, tight_row, test } kind = Kind::none;
    std::size_t index = 0;  ///< The row's place in the basis, or the test.
    double length = 0;
  };

  struct Breakpoint {
    double length;
    double rate;
    TestIndex test;
  };

  [[nodiscard]] double price_limit(std::size_t row) const;
  [[nodiscard]] double budget_for(Need need) const;
  void set_share(TestIndex test, double share);
  void settle(TestIndex test);
  void add_row(std::size_t row, double factor, std::vector<double>& sums);
  [[nodiscard]] bool find_shares(double budget);
  [[nodiscard]] std::optional<Violation> worst_violation();
  void find_direction(const Violation& violation);
  [[nodiscard]] Stop nearest_price_limit(const Violation& violation) const;
  [[nodiscard]] Stop ratio_test(const Violation& violation);
  void move_prices(const Violation& violation, double length, double budget);
  void exchange(const Violation& violation, const Stop& stop);
  void loosen(std::size_t row);
  void drop_basis();

  const Model& model_;
  Effort& effort_;
  std::size_t budget_row_;
  double cost_scale_ = 1;  ///< Brings the budget's row to the size of the others.
  std::vector<double> scaled_costs_;
  State state_;

  std::vector<double> basic_shares_;
  std::vector<double> shortfalls_;    ///< With the basic tests counted too.
  std::vector<double> price_rates_;   ///< For each tight row, along the direction.
  std::vector<double> profit_rates_;  ///< For each test, along the direction.
  std::vector<double> across_;
  std::vector<double> down_;
  std::vector<double> gathered_;
  std::vector<Breakpoint> breakpoints_;
  std::vector<TestIndex> passed_;  ///< The tests whose breakpoints the move passes.
};

}  // namespace paretest
