#pragma once

#include <span>
#include <vector>

namespace paretest {

/// The dense inverse of a small square matrix K, kept up to date as K changes a line at a time.
/// In the simplex method K's rows are the tight constraints and its columns the basic tests.
///
/// Below, `across` is `row_times(a)` for a new row a of K, or `line(column)` when a column goes,
/// and `down` is `times(c)` for a new column c.
class BasisInverse {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  void clear() { size_ = 0; }

  /// The inverse's row that belongs to a column of K.
  [[nodiscard]] std::span<const double> line(std::size_t column) const {
    return {&cells_[column * stride_], size_};
  }

  /// Set `result` to the inverse times `column`, and to `row` times the inverse.
  void times(std::span<const double> column, std::vector<double>& result) const;
  void row_times(std::span<const double> row, std::vector<double>& result) const;

  /// Appends a row and a column. `pivot` is their shared cell less a times `down`.
  void grow(std::span<const double> across, std::span<const double> down, double pivot);
  void replace_row(std::size_t row, std::span<const double> across);
  void replace_column(std::size_t column, std::span<const double> down);
  /// The last row and the last column take the places of those that go.
  void remove(std::size_t row, std::size_t column);

 private:
  std::span<double> cells(std::size_t column) { return {&cells_[column * stride_], stride_}; }

  std::size_t size_ = 0;
  std::size_t stride_ = 0;
  std::vector<double> cells_;
};

/// Adds `factor` times `source` to the start of `target`. The two do not overlap.
void add_multiple(std::span<double> target, double factor, std::span<const double> source);

/// Adds in a fixed order, so that vector and scalar code agree to the last bit.
[[nodiscard]] double dot(std::span<const double> left, std::span<const double> right);

}  // namespace paretest
