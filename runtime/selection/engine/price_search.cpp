#include "selection/engine/price_search.h"

#include <algorithm>
#include <cmath>

namespace paretest {
namespace {

struct Element {
  float pressure = 0;  ///< Its price, before that is held between 0 and the weight.
  float weight = 0;
  float stiffness = 0;  ///< How far the pressure falls when it is covered once more.
  float shortfall = 1;

  [[nodiscard]] float price() const { return std::min(std::max(pressure, 0.0F), weight); }
};

class PriceSearch {
 public:
  PriceSearch(const Model& model, Incumbent& incumbent, double cost_price, Effort& effort)
      : model_(model),
        incumbent_(incumbent),
        effort_(effort),
        elements_(model.element_count()),
        choices_(model.test_count(), Choice::open),
        shares_(model.test_count()),
        budget_(static_cast<double>(std::max<Cost>(incumbent.need().budget, 1))),
        covers_all_(incumbent.kind() == Incumbent::Kind::least_cost &&
                    incumbent.need().value == model.total_value),
        cost_price_(cost_price) {
    for_each_bit(incumbent.tests(), [&](TestIndex test) { move(test, 1); });
    set_stiffness();
    budget_stiffness_ = covers_all_ ? 0 : 0.7 * cost_price / budget_;
  }

  Relaxation run() {
    constexpr int passes_per_bound = 4;
    constexpr int max_bounds = 250;
    constexpr double settled_gap = 3e-4;
    for (TestIndex test = 0; test < model_.test_count(); ++test) active_.push_back(test);
    for (int round = 0; round < max_bounds; ++round) {
      for (int pass = 0; pass < passes_per_bound && !effort_.exhausted(); ++pass) {
        for (const TestIndex test : active_) improve(test);
        update_prices();
      }
      const double gap = certify();
      if (effort_.exhausted() || incumbent_.proved() || (round > 1 && gap < settled_gap)) break;
    }
    best_.shares = std::move(shares_);
    return std::move(best_);
  }

 private:
  /// Scales each element to its likely price: its weight at most, and otherwise a part of what its
  /// cheapest test costs. An element of one test is simply part of that test's revenue.
  void set_stiffness() {
    for (ElementIndex index = 0; index < elements_.size(); ++index) {
      const auto tests = model_.tests_of[index];
      const double most = cost_price_ * static_cast<double>(model_.costs[tests.front()]);
      const double scale = most / std::sqrt(model_.elements_of[tests.front()].size());
      Element& element = elements_[index];
      element.weight = static_cast<float>(model_.weights[index]);
      const float typical = std::min(element.weight, static_cast<float>(scale));
      element.stiffness = tests.size() == 1 ? 0 : 0.7F * typical;
      if (tests.size() == 1 || element.shortfall > 0) {
        element.pressure = element.weight;
      } else {
        element.pressure = element.shortfall < 0 ? 0 : typical / 2;
      }
    }
    effort_.spend(10 * elements_.size());
  }

  void improve(TestIndex test) {
    const auto cost = static_cast<double>(model_.costs[test]);
    float revenue = 0;
    float stiffness = 0;
    for (const ElementIndex index : model_.elements_of[test]) {
      const Element& element = elements_[index];
      revenue += element.price();
      const bool responds = std::abs(element.pressure - element.price()) < element.stiffness;
      stiffness += element.stiffness * static_cast<float>(responds);
    }
    effort_.spend(2 * model_.elements_of[test].size() + 20);
    const double profit = revenue - std::max(cost_price_, 0.0) * cost;
    const double curvature = stiffness + budget_stiffness_ * cost * cost + 1e-30;
    move(test, static_cast<float>(std::clamp(shares_[test] + profit / curvature, 0.0, 1.0)));
  }

  void move(TestIndex test, float share) {
    const float change = share - shares_[test];
    if (change == 0) return;
    shares_[test] = share;
    for (const ElementIndex index : model_.elements_of[test]) {
      Element& element = elements_[index];
      element.shortfall -= change;
      element.pressure -= change * element.stiffness;
    }
    const double spending = change * static_cast<double>(model_.costs[test]);
    spent_ += spending;
    cost_price_ += budget_stiffness_ * spending;
    effort_.spend(model_.elements_of[test].size());
  }

  void update_prices() {
    loss_ = 0;
    prices_.resize(elements_.size());
    for (ElementIndex index = 0; index < elements_.size(); ++index) {
      Element& element = elements_[index];
      prices_[index] = element.price();
      element.pressure = element.price() + element.stiffness * element.shortfall;
      loss_ += element.weight * std::max(element.shortfall, 0.0F);
    }
    settled_cost_price_ = std::max(cost_price_, 0.0);
    if (incumbent_.kind() == Incumbent::Kind::least_cost && !covers_all_ && cost_price_ > 0) {
      const double excess =
          loss_ - static_cast<double>(model_.total_value - incumbent_.need().value);
      budget_ = std::clamp(spent_ + excess / cost_price_ / 2, budget_ * 0.95, budget_ * 1.05);
    }
    cost_price_ = settled_cost_price_ + budget_stiffness_ * (spent_ - budget_);
    effort_.spend(2 * elements_.size());
  }

  /// Works out the bound, and which tests are worth further passes. Returns how far the bound is
  /// from what the shares reach, as a part of the latter.
  double certify() {
    prices_.resize(elements_.size());
    double price_sum = 0;
    for (ElementIndex index = 0; index < elements_.size(); ++index) {
      // A float's weight may have been rounded up.
      if (prices_[index] > 0x1p24F) prices_[index] *= 1 - 0x1p-22F;
      price_sum += prices_[index];
    }
    std::vector<double> profits(model_.test_count());
    for (TestIndex test = 0; test < model_.test_count(); ++test) {
      double revenue = 0;
      for (const ElementIndex index : model_.elements_of[test]) revenue += prices_[index];
      profits[test] = revenue;
    }
    const DualBound bound(model_, choices_, profits, price_sum, settled_cost_price_);
    active_.clear();
    for (TestIndex test = 0; test < model_.test_count(); ++test) {
      const double charge = settled_cost_price_ * static_cast<double>(model_.costs[test]);
      profits[test] -= charge;
      const double doubt = 0.1 * charge;
      if (shares_[test] == 0 ? profits[test] > -doubt
                             : shares_[test] < 1 || profits[test] < doubt) {
        active_.push_back(test);
      }
    }
    effort_.spend(model_.entry_count() + elements_.size() + 20 * model_.test_count());
    const Incumbent::Score before = incumbent_.bound();
    incumbent_.tighten(bound);
    if (incumbent_.bound() < before || best_.profits.empty()) {
      best_ = {{}, std::move(profits), settled_cost_price_};
    }
    const double value = static_cast<double>(model_.total_value) - loss_;
    const Need reached{static_cast<Cost>(spent_), static_cast<Weight>(value)};
    const double size =
        incumbent_.kind() == Incumbent::Kind::most_value ? value : settled_cost_price_ * spent_;
    const double misspent = covers_all_ ? 0 : settled_cost_price_ * std::abs(spent_ - budget_);
    return (std::abs(bound.slack(reached)) + misspent / 10) / (size + 1e-30);
  }

  const Model& model_;
  Incumbent& incumbent_;
  Effort& effort_;
  std::vector<Element> elements_;
  std::vector<Choice> choices_;
  std::vector<float> shares_;
  std::vector<float> prices_;  ///< As the last pass left them.
  std::vector<TestIndex> active_;
  double budget_;
  bool covers_all_;
  double cost_price_;
  double settled_cost_price_ = 0;
  double budget_stiffness_ = 0;
  double spent_ = 0;
  double loss_ = 0;
  Relaxation best_;
};

}  // namespace

Relaxation search_prices(const Model& model, Incumbent& incumbent, double cost_price,
                         Effort& effort) {
  return PriceSearch(model, incumbent, cost_price, effort).run();
}

}  // namespace paretest
