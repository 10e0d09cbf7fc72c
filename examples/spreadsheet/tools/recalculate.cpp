// Prints a CSV file with each formula replaced by its result.

#include <fstream>
#include <iostream>
#include <sstream>

#include "sheet/error.h"
#include "sheet/sheet.h"

int main(int argc, char** argv) {
  const std::ifstream file(argc == 2 ? argv[1] : "");
  if (!file) {
    std::cerr << "usage: recalculate FILE.csv\n";
    return 2;
  }
  std::ostringstream text;
  text << file.rdbuf();
  try {
    std::cout << sheet::write_csv(sheet::Sheet(sheet::read_csv(text.str())).to_table());
  } catch (const sheet::Error& error) {
    std::cerr << argv[1] << ": " << error.what() << '\n';
    return 1;
  }
}
