// Formulas are computed as they are read, by recursive descent:
//
//   terms    = factors {("+" | "-") factors}
//   factors  = power {("*" | "/") power}
//   power    = "-" power | operand ["^" power]
//   operand  = number | address | "(" terms ")" | name "(" [argument {"," argument}] ")"
//   argument = address ":" address | terms

#include "sheet/formula.h"

#include <cctype>
#include <charconv>
#include <cmath>

#include "sheet/error.h"

namespace sheet {
namespace {

class Evaluator {
 public:
  Evaluator(std::string_view formula, const CellReader& read_cell)
      : rest_(formula), read_cell_(read_cell) {}

  double whole_formula() {
    const double value = terms();
    skip_spaces();
    if (!rest_.empty()) throw Error("#SYNTAX!");
    if (!std::isfinite(value)) throw Error("#NUM!");
    return value;
  }

 private:
  void skip_spaces() {
    while (!rest_.empty() && rest_.front() == ' ') rest_.remove_prefix(1);
  }

  bool take(char symbol) {
    skip_spaces();
    if (rest_.empty() || rest_.front() != symbol) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void close_bracket() {
    if (!take(')')) throw Error("#SYNTAX!");
  }

  std::string take_word() {
    skip_spaces();
    std::string word;
    while (!rest_.empty() && std::isalnum(static_cast<unsigned char>(rest_.front())) != 0) {
      word += static_cast<char>(std::toupper(rest_.front()));
      rest_.remove_prefix(1);
    }
    return word;
  }

  double terms() {
    double value = factors();
    while (true) {
      if (take('+')) {
        value += factors();
      } else if (take('-')) {
        value -= factors();
      } else {
        return value;
      }
    }
  }

  double factors() {
    double value = power();
    while (true) {
      if (take('*')) {
        value *= power();
      } else if (take('/')) {
        const double divisor = power();
        if (divisor == 0) throw Error("#DIV/0!");
        value /= divisor;
      } else {
        return value;
      }
    }
  }

  double power() {
    if (take('-')) return -power();
    const double base = operand();
    return take('^') ? std::pow(base, power()) : base;
  }

  double operand() {
    if (take('(')) {
      const double value = terms();
      close_bracket();
      return value;
    }
    if (rest_.empty() || std::isalpha(static_cast<unsigned char>(rest_.front())) == 0) {
      return number();
    }
    const std::string word = take_word();
    if (take('(')) return call_function(word, arguments());
    return read_cell_(address(word)).value_or(0);
  }

  double number() {
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc()) throw Error("#SYNTAX!");
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  static Address address(const std::string& word) {
    const std::optional<Address> parsed = parse_address(word);
    if (!parsed) throw Error("#REF!");
    return *parsed;
  }

  std::vector<double> arguments() {
    std::vector<double> values;
    if (take(')')) return values;
    do {
      if (!take_range(values)) values.push_back(terms());
    } while (take(','));
    close_bracket();
    return values;
  }

  /// If a range comes next, adds the numbers in it to `values`.
  bool take_range(std::vector<double>& values) {
    const std::string_view start = rest_;
    const std::string first = take_word();
    if (!take(':')) {
      rest_ = start;
      return false;
    }
    for (const Address cell : cells_between(address(first), address(take_word()))) {
      if (const std::optional<double> value = read_cell_(cell)) values.push_back(*value);
    }
    return true;
  }

  std::string_view rest_;
  const CellReader& read_cell_;
};

}  // namespace

double evaluate(std::string_view formula, const CellReader& read_cell) {
  return Evaluator(formula, read_cell).whole_formula();
}

}  // namespace sheet
