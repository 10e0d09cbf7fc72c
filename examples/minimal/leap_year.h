#pragma once

/// Whether February has 29 days in this year of the Gregorian calendar.
bool is_leap_year(int year);
