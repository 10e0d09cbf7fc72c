#pragma once

namespace sheet {

struct Date {
  int year = 1970;
  int month = 1;
  int day = 1;
};

int days_in_month(int year, int month);

/// Days since 1 January 1970. Throws Error for a date that is earlier, or does not exist.
int to_serial(Date date);

Date from_serial(int serial);

/// 1 for Monday to 7 for Sunday.
int weekday(int serial);

/// Mondays to Fridays from `first` to `last`, both included.
int workdays(int first, int last);

}  // namespace sheet
