// Tests that each lean on one thing that recording makes dearer.

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <map>
#include <random>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace {

#ifdef __OPTIMIZE__
constexpr int scale = 8;
#else
constexpr int scale = 1;
#endif

std::vector<std::uint32_t> random_numbers(int count) {
  std::vector<std::uint32_t> numbers(count);
  std::generate(numbers.begin(), numbers.end(), std::mt19937(1));
  return numbers;
}

void sort_numbers() {
  std::vector<std::uint32_t> numbers = random_numbers(200000 * scale);
  std::sort(numbers.begin(), numbers.end());
  EXPECT_TRUE(std::is_sorted(numbers.begin(), numbers.end()));
}

TEST(Kernel, Sort) {
  sort_numbers();
}

TEST(Kernel, SortInFourThreads) {
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) thread = std::thread(sort_numbers);
  for (std::thread& thread : threads) thread.join();
}

TEST(Kernel, Hash) {
  const std::string text(100000, 'x');
  std::uint64_t hash = 1;
  for (int round = 0; round < 100 * scale; ++round) {
    for (const char letter : text)
      hash = (hash ^ static_cast<unsigned char>(letter)) * 1099511628211;
  }
  EXPECT_NE(hash, 0U);
}

TEST(Kernel, Parse) {
  std::string text;
  for (const std::uint32_t number : random_numbers(10000)) text += std::to_string(number) + ", ";
  std::uint64_t sum = 0;
  for (int round = 0; round < 50 * scale; ++round) {
    std::uint64_t number = 0;
    for (const char letter : text) {
      if (letter >= '0' && letter <= '9') {
        number = number * 10 + (letter - '0');
      } else if (letter == ',') {
        sum += std::exchange(number, 0);
      }
    }
  }
  EXPECT_GT(sum, 0U);
}

TEST(Kernel, MultiplyMatrices) {
  constexpr int size = 128;
  const std::vector<double> ones(size * size, 1);
  std::vector<double> product(size * size);
  for (int round = 0; round < 5 * scale * scale / 2; ++round) {
    for (int row = 0; row < size; ++row) {
      for (int step = 0; step < size; ++step) {
        for (int column = 0; column < size; ++column) {
          product[row * size + column] += ones[row * size + step] * ones[step * size + column];
        }
      }
    }
  }
  EXPECT_EQ(product.front(), product.back());
}

TEST(Kernel, StringMap) {
  std::map<std::string, int> counts;
  for (const std::uint32_t number : random_numbers(50000 * scale)) {
    ++counts[std::to_string(number % 5000)];
  }
  EXPECT_LE(counts.size(), 5000U);
}

int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

TEST(Kernel, Recurse) {
  const volatile int n = scale == 1 ? 35 : 38;
  EXPECT_GT(fibonacci(n), 0);
}

TEST(Kernel, Throw) {
  for (int i = 0; i < 40000; ++i) EXPECT_THROW(throw std::runtime_error("x"), std::runtime_error);
}

TEST(Kernel, StartThreads) {
  int started = 0;
  for (int i = 0; i < 2000; ++i) std::thread([&started] { ++started; }).join();
  EXPECT_EQ(started, 2000);
}

TEST(Kernel, Fork) {
  for (int i = 0; i < 300; ++i) {
    if (fork() == 0) _exit(0);
    EXPECT_GT(wait(nullptr), 0);
  }
}

TEST(Kernel, ReopenOneFile) {
  for (int i = 0; i < 30000; ++i) EXPECT_EQ(std::ifstream("CMakeCache.txt").get(), '#');
}

TEST(Kernel, WriteManyFiles) {
  for (int i = 0; i < 3000; ++i) {
    const std::string name = "file" + std::to_string(i);
    std::ofstream(name) << 'x';
    EXPECT_EQ(std::ifstream(name).get(), 'x');
    unlink(name.c_str());
  }
}

}  // namespace
