#include "sheet/calendar.h"

#include "sheet/error.h"

namespace sheet {
namespace {

constexpr int first_year = 1970;

bool is_leap_year(int year) {
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

int days_in_year(int year) {
  return is_leap_year(year) ? 366 : 365;
}

}  // namespace

int days_in_month(int year, int month) {
  if (month == 2) return is_leap_year(year) ? 29 : 28;
  return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
}

int to_serial(Date date) {
  if (date.year < first_year || date.month < 1 || date.month > 12 || date.day < 1 ||
      date.day > days_in_month(date.year, date.month)) {
    throw Error("#NUM!");
  }
  int serial = date.day - 1;
  for (int year = first_year; year < date.year; ++year) serial += days_in_year(year);
  for (int month = 1; month < date.month; ++month) serial += days_in_month(date.year, month);
  return serial;
}

Date from_serial(int serial) {
  if (serial < 0) throw Error("#NUM!");
  Date date;
  while (serial >= days_in_year(date.year)) serial -= days_in_year(date.year++);
  while (serial >= days_in_month(date.year, date.month)) {
    serial -= days_in_month(date.year, date.month++);
  }
  date.day += serial;
  return date;
}

int weekday(int serial) {
  return (serial + 3) % 7 + 1;  // Day 0 was a Thursday.
}

int workdays(int first, int last) {
  int count = 0;
  for (int serial = first; serial <= last; ++serial) {
    if (weekday(serial) <= 5) ++count;
  }
  return count;
}

}  // namespace sheet
