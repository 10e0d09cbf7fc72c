#include "selection/engine/archive.h"

#include <algorithm>

namespace paretest {

Archive::Archive(const Model& model, const Packing& packing, Effort& effort)
    : model_(model), packing_(packing), effort_(effort) {
  constexpr Weight max_cells = Weight{1} << 21;
  constexpr Weight columns_per_element = 512;
  const Weight layers = packing.faults(model.total_value) + 1;
  const Weight coverage = packing.coverage(model.total_value);
  const Weight max_columns =
      std::min(max_cells / layers, columns_per_element * model.element_count());
  while ((coverage >> shift_) > max_columns) ++shift_;
  columns_ = (coverage >> shift_) + 1;
  ceilings_.assign(layers * columns_, model.total_cost + 1);
  accept(0, 0, Bits(words_for(model.test_count())));
}

void Archive::accept(Cost cost, Weight value, const Bits& tests) {
  const auto place = points_.insert_or_assign(value, Point{cost, tests}).first;
  fresh_.insert(value);
  while (place != points_.begin()) {
    const auto lower = std::prev(place);
    if (lower->second.cost < cost || packing_.faults(lower->first) != packing_.faults(value)) break;
    points_.erase(lower);
  }
  lower_ceilings(cost, value);
  effort_.spend(300 + 16 * tests.size());
}

void Archive::lower_ceilings(Cost cost, Weight value) {
  const Weight reached_columns = (packing_.coverage(value) + 1) >> shift_;
  for (Weight layer = packing_.faults(value); layer >= 0; --layer) {
    Cost* const row = &ceilings_[layer * columns_];
    Weight column = reached_columns;
    while (column > 0 && row[column - 1] > cost) row[--column] = cost;
    if (column == reached_columns) return;
    effort_.spend((reached_columns - column) / 2 + 5);
  }
}

bool Archive::is_matched(Cost cost, Weight value) const {
  const Weight coverage = packing_.coverage(value);
  for (auto next = points_.lower_bound(value); next != points_.end();) {
    effort_.spend(40);
    const bool covers_enough = packing_.coverage(next->first) >= coverage;
    if (covers_enough && next->second.cost <= cost) return true;
    if (!packing_.has_faults()) break;
    next =
        points_.lower_bound(packing_.pack(coverage, packing_.faults(next->first) + covers_enough));
  }
  return false;
}

bool Archive::is_beaten_from_above(Weight value, const Point& point) const {
  return packing_.faults(value) < packing_.faults(model_.total_value) &&
         !wants(point.cost, value + packing_.pack(0, 1));
}

void Archive::sweep_layers() {
  std::erase_if(points_,
                [&](auto& entry) { return is_beaten_from_above(entry.first, entry.second); });
}

void Archive::list_needs(CostRange range, std::vector<Need>& needs) const {
  needs.clear();
  // Ceilings rise with coverage, so they lead to the last point that costs `range.low` or less.
  const Weight affordable = std::ranges::upper_bound(ceilings_, range.low) - ceilings_.begin();
  auto point = points_.lower_bound((affordable << shift_) - 1);
  for (; point != points_.end() && point->second.cost <= range.high; ++point) {
    const auto next = std::next(point);
    const Cost budget = next == points_.end() ? model_.total_cost : next->second.cost - 1;
    if (budget < range.low || point->first == model_.total_value) continue;
    needs.push_back({std::min(budget, range.high), point->first + 1 + margin_});
  }
}

}  // namespace paretest
