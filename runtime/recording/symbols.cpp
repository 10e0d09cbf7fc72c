#include "recording/symbols.h"

#include <algorithm>
#include <initializer_list>
#include <unordered_set>

#include "program/program.h"
#include "support/prefixes.h"
#include "support/text.h"

namespace paretest {
namespace {

using Names = std::initializer_list<std::string_view>;

bool contains_any(std::string_view symbol, Names pieces) {
  return std::ranges::any_of(pieces,
                             [&](std::string_view piece) { return symbol.contains(piece); });
}

/// The mangled name from its outermost namespace on, without the marks of a guard, a type's tables,
/// a local entity or a qualified member. Empty for a name in no namespace.
std::string_view outermost_name(std::string_view symbol) {
  if (!symbol.starts_with("_Z")) return {};
  symbol.remove_prefix(2);
  if (starts_with_any(symbol, {"GV", "TV", "TI", "TS", "TT"})) symbol.remove_prefix(2);
  symbol.remove_prefix(std::min(symbol.find_first_not_of('Z'), symbol.size()));
  if (!symbol.starts_with('N')) return symbol.starts_with('S') ? symbol : std::string_view();
  return symbol.substr(std::min(symbol.find_first_not_of("NVKRO"), symbol.size()));
}

bool is_self_contained_c_function(std::string_view symbol) {
  static const std::vector<std::string_view> names = split(
      "malloc calloc realloc free aligned_alloc posix_memalign "
      "memchr memcmp memcpy memmove memset mempcpy memrchr bcmp bzero "
      "strlen strnlen strcmp strncmp strcasecmp strncasecmp strcpy strncpy stpcpy strcat strncat "
      "strchr strrchr strstr strspn strcspn strpbrk strdup strndup strerror wcslen wmemcpy wmemcmp "
      "atoi atol atoll atof strtol strtoll strtoul strtoull strtof strtod strtold sscanf "
      "isalnum isalpha isdigit islower isprint ispunct isspace isupper isxdigit tolower toupper "
      "abs labs fabs ceil floor round lround trunc fmod sqrt cbrt pow exp exp2 log log2 log10 "
      "sin cos tan asin acos atan atan2 hypot frexp ldexp fmin fmax sqrtf powf expf logf sinf cosf "
      "printf fprintf sprintf snprintf vprintf vfprintf vsprintf vsnprintf puts fputs putchar putc "
      "fputc fwrite fflush perror scanf getchar getc fgetc fgets fread feof ferror read write "
      "flockfile funlockfile __fbufsize __flbf __fwritable __overflow putc_unlocked "
      "fwrite_unlocked "
      "fflush_unlocked frexpf frexpl __extendbfsf2 __extendhfsf2 __gttf2 __unordtf2 "
      "abort exit _exit atexit getenv getpid time clock clock_gettime gettimeofday "
      "sleep usleep nanosleep "
      "pthread_self pthread_mutex_init pthread_mutex_destroy pthread_mutex_lock "
      "pthread_mutex_trylock pthread_mutex_unlock pthread_cond_init pthread_cond_destroy "
      "pthread_key_create pthread_getspecific pthread_setspecific "
      "__assert_fail __stack_chk_fail __errno_location __tls_get_addr __dynamic_cast "
      "__gxx_personality_v0 __clang_call_terminate __popcountdi2 __divti3 __udivti3 __umodti3",
      ' ');
  static const std::unordered_set<std::string_view> known(names.begin(), names.end());
  // The C library has fortified and standard-conforming twins of its functions.
  if (symbol.size() > 6 && symbol.starts_with("__") && symbol.ends_with("_chk")) {
    symbol = symbol.substr(2, symbol.size() - 6);
  }
  if (starts_with_any(symbol, {"__isoc99_", "__isoc23_"})) symbol.remove_prefix(9);
  return known.contains(symbol) ||
         starts_with_any(symbol, {"__cxa_", "_Unwind_", "__ctype_", "__atomic_", "__asan_",
                                  "__ubsan_", "__tsan_", "__sanitizer_", "__gcov_", "llvm_gcov_"});
}

}  // namespace

bool is_self_contained(std::string_view symbol) {
  if (starts_with_any(symbol, {"_Znw", "_Zna", "_Zdl", "_Zda"})) return true;  // new and delete
  if (symbol.starts_with("_Z25handle_contract_violation")) return true;
  if (belongs_to_googletest(symbol)) {
    return !contains_any(symbol, {"AddEnvironment", "listeners", "Listeners", "InitGoogle",
                                  "8UnitTest3Run", "Capture", "ReadEntireFile", "8FilePath"});
  }
  if (belongs_to_standard_library(symbol)) {
    return !contains_any(symbol, {"fstream", "filebuf", "basic_file", "filesystem", "6thread",
                                  "6locale6global", "set_terminate", "set_new_handler",
                                  "set_default_resource", "sync_with_stdio", "tzdb", "_zone"});
  }
  return is_self_contained_c_function(symbol);
}

bool is_known_to_vary(std::string_view symbol) {
  if (belongs_to_googletest(symbol)) return symbol.contains("random_seed");
  if (belongs_to_standard_library(symbol)) {
    return contains_any(symbol, {"6thread", "_clock3now", "random_device", "filesystem", "5tellp"});
  }
  static const std::vector<std::string_view> names =
      split("getenv getpid time clock clock_gettime gettimeofday rand random getrandom", ' ');
  return std::ranges::contains(names, symbol);
}

bool is_repeatable(std::string_view symbol) {
  static const std::vector<std::string_view> others = split(
      "open open64 close stat stat64 access fopen fopen64 fclose fseek rewind qsort bsearch", ' ');
  return !is_known_to_vary(symbol) &&
         (belongs_to_googletest(symbol) || belongs_to_standard_library(symbol) ||
          is_self_contained(symbol) || std::ranges::contains(others, symbol));
}

bool is_test_parameter(std::string_view symbol) {
  return symbol.starts_with("_ZN7testing18WithParamInterfaceI") &&
         symbol.ends_with("10parameter_E");
}

bool is_compiler_made_initialiser(std::string_view symbol) {
  return is_generated_initialiser(symbol) ||
         starts_with_any(symbol, {"_GLOBAL__sub_D_", "__cxx_global_array_dtor", "__tcf_", "_sub_D_",
                                  "asan.module_", "tsan.module_", "__llvm_gcov_"});
}

bool belongs_to_googletest(std::string_view symbol) {
  return outermost_name(symbol).starts_with("7testing");
}

bool belongs_to_standard_library(std::string_view symbol) {
  return starts_with_any(outermost_name(symbol),
                         {"St", "Sa", "Sb", "Ss", "Si", "So", "Sd", "9__gnu_cxx", "10__cxxabiv1"});
}

}  // namespace paretest
