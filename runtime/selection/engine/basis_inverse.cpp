#include "selection/engine/basis_inverse.h"

#include <algorithm>
#include <array>

#include "selection/bits.h"

namespace paretest {

PARETEST_VECTORISED
void add_multiple(std::span<double> target, double factor, std::span<const double> source) {
  double* __restrict sums = target.data();
  for (std::size_t at = 0; at < source.size(); ++at) sums[at] += factor * source[at];
}

PARETEST_VECTORISED
double dot(std::span<const double> left, std::span<const double> right) {
  using Four [[gnu::vector_size(32), gnu::aligned(8), gnu::may_alias]] = double;
  Four sums{};
  std::size_t at = 0;
  for (; at + 4 <= left.size(); at += 4) {
    sums += *reinterpret_cast<const Four*>(&left[at]) * *reinterpret_cast<const Four*>(&right[at]);
  }
  double sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  for (; at < left.size(); ++at) sum += left[at] * right[at];
  return sum;
}

void BasisInverse::times(std::span<const double> column, std::vector<double>& result) const {
  result.resize(size_);
  for (std::size_t at = 0; at < size_; ++at) result[at] = dot(line(at), column);
}

void BasisInverse::row_times(std::span<const double> row, std::vector<double>& result) const {
  result.assign(size_, 0);
  for (std::size_t at = 0; at < size_; ++at) {
    if (row[at] != 0) add_multiple(result, row[at], line(at));
  }
}

void BasisInverse::grow(std::span<const double> across, std::span<const double> down,
                        double pivot) {
  if (size_ == stride_) {
    const std::size_t stride = stride_ + 8 + stride_ / 32 * 8;
    std::vector<double> wider(stride * stride);
    for (std::size_t at = 0; at < size_; ++at) std::ranges::copy(line(at), &wider[at * stride]);
    cells_ = std::move(wider);
    stride_ = stride;
  }
  for (std::size_t at = 0; at < size_; ++at) {
    if (down[at] != 0) add_multiple(cells(at), down[at] / pivot, across);
    cells(at)[size_] = -down[at] / pivot;
    cells(size_)[at] = -across[at] / pivot;
  }
  cells(size_)[size_] = 1 / pivot;
  ++size_;
}

void BasisInverse::replace_row(std::size_t row, std::span<const double> across) {
  for (std::size_t at = 0; at < size_; ++at) {
    const double factor = cells(at)[row] / across[row];
    if (factor != 0) add_multiple(cells(at), -factor, across);
    cells(at)[row] = factor;
  }
}

void BasisInverse::replace_column(std::size_t column, std::span<const double> down) {
  const double scale = 1 / down[column];
  for (std::size_t at = 0; at < size_; ++at) cells(column)[at] *= scale;
  for (std::size_t at = 0; at < size_; ++at) {
    if (at != column && down[at] != 0) add_multiple(cells(at), -down[at], line(column));
  }
}

void BasisInverse::remove(std::size_t row, std::size_t column) {
  const std::size_t last = size_ - 1;
  for (std::size_t at = 0; at < size_; ++at) {
    if (at == column) continue;
    add_multiple(cells(at), -cells(at)[row] / cells(column)[row], line(column));
    cells(at)[row] = cells(at)[last];
  }
  if (column != last) std::ranges::copy(line(last), cells(column).begin());
  size_ = last;
}

}  // namespace paretest
