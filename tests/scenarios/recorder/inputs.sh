#!/usr/bin/env bash
# The files, programs and libraries that a case uses are seen, or else it is marked unknown.

# shellcheck source=tests/scenarios/recorder_lib.sh
source "$(dirname "$0")/../recorder_lib.sh"

write linked.cpp <<'END'
#include <stdio.h>
#include "hit.h"
__attribute__((constructor)) static void start() { fclose(fopen("data/linked", "r")); }
void linked() { HIT(1); }
END
write module.cpp <<'END'
#include <stdio.h>
#include "hit.h"
__attribute__((constructor)) static void start() { HIT(1); fclose(fopen("data/module", "r")); }
__attribute__((destructor)) static void stop() { HIT(2); }
extern "C" void work() { HIT(3); }
END
write large.cpp <<'END'
#include "hit.h"
extern "C" void work() { HIT(200000); }
END
write loader.cpp <<'END'
#include <dlfcn.h>
bool load_from_own_run_path() { return dlopen("libhidden.so", RTLD_NOW) != nullptr; }
END
write test.cpp <<'END'
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <glob.h>
#include <gtest/gtest.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <filesystem>
#include <fstream>

#include "hit.h"

namespace fs = std::filesystem;
void linked();
bool load_from_own_run_path();

TEST(Files, Read) {
  std::ifstream("data/stream").get();
  close(open("./data//plain", O_RDONLY));
  const int folder = open("data", O_DIRECTORY);
  close(openat(folder, "at", O_RDWR | O_CREAT, 0600));
  close(folder);
  close(open("/dev/null", O_RDONLY));
  EXPECT_TRUE(fs::exists("data/probed"));
  EXPECT_EQ(fopen("data/absent", "r"), nullptr);
  EXPECT_EQ(errno, ENOENT);
  EXPECT_NE(fs::directory_iterator("data"), fs::directory_iterator());
  closedir(opendir("src"));
  static int (*volatile by_address)(const char*, int) = access;
  EXPECT_EQ(by_address, &access);
  by_address("data/by_address", F_OK);
  by_address(reinterpret_cast<char*>(4096), F_OK);
}
TEST(Files, ReadAgain) { std::ifstream("data/stream").get(); }
TEST(Files, Write) {
  std::ofstream("own") << "text";
  std::ifstream("own").get();
  std::ifstream("data/golden").get();
  std::ofstream("data/golden") << "text";
  std::ofstream("data/log", std::ios::app) << "text";
  fs::rename("own", "moved");
  fs::create_symlink("data/target", "link");
  fs::remove("link");
}
TEST(Files, InStatic) { static int first = std::ifstream("data/static").get(); (void)first; }
TEST(Files, Long) { access(std::string(3000, 'x').c_str(), F_OK); }

TEST(Commands, Run) {
  EXPECT_EQ(system("true a b"), 0);
  pclose(popen("exit", "r"));
  const char* arguments[] = {"name", "x", nullptr};
  pid_t child;
  posix_spawnp(&child, "helper", nullptr, nullptr, const_cast<char**>(arguments), environ);
  if (vfork() == 0) _exit(execlp("helper", "name", "1", "2", "3", "4", "5", "6", nullptr));
  const char* variables[] = {"MARK=1", nullptr};
  if (fork() == 0) _exit(execle("/bin/sh", "sh", "-c", "printenv MARK", nullptr, variables));
  for (int status; wait(&status) > 0;) EXPECT_EQ(status, 0);
}

void* use(const char* path) {
  void* library = dlopen(path, RTLD_LAZY);
  reinterpret_cast<void (*)()>(dlsym(library, "work"))();
  return library;
}
TEST(Libraries, Linked) { linked(); }
TEST(Libraries, OnlyInChild) {
  if (fork() == 0) _exit(use("./libmodule.so") == nullptr);
  wait(nullptr);
}
TEST(Libraries, ComeAndGo) {
  dlclose(use("./libmodule.so"));
  dlclose(use("./libmodule.so"));
}
TEST(Libraries, InThread) {
  pthread_t thread;
  pthread_create(&thread, nullptr, [](void*) { return use("./libmodule.so"); }, nullptr);
  pthread_join(thread, nullptr);
}
TEST(Libraries, ByRunPath) { EXPECT_TRUE(load_from_own_run_path()); }
TEST(Libraries, Absent) {
  EXPECT_EQ(dlopen("./libabsent.so", RTLD_NOW), nullptr);
  EXPECT_NE(dlerror(), nullptr);
}

TEST(DISABLED_Large, Library) {
  static void* library = use("./liblarge.so");
  static void* again = use("./liblarge.so");
  EXPECT_EQ(library, again);
}
TEST(DISABLED_Unseen, Glob) { glob_t found; glob("data/*", 0, nullptr, &found); globfree(&found); }
TEST(DISABLED_Unseen, Innocent) {}
TEST(DISABLED_Descriptors, RunOut) {
  rlimit usual, none = {0, 0};
  getrlimit(RLIMIT_NOFILE, &usual);
  none.rlim_max = usual.rlim_max;
  setrlimit(RLIMIT_NOFILE, &none);
  EXPECT_EQ(access("data/probed", F_OK), 0);
  setrlimit(RLIMIT_NOFILE, &usual);
}
END
mkdir data bin hidden
touch data/{linked,module,stream,plain,at,probed,golden,log,target,static}
ln -s /bin/true bin/helper
PATH=$scratch/bin:$PATH
build_library linked 1
build_library module 1
build_library large 400
cp libmodule.so hidden/libhidden.so
build_library loader 1 "-Wl,--enable-new-dtags,-rpath,$scratch/hidden"
libraries=(-L. -llinked -lloader "-Wl,-rpath,$scratch")

expect_inputs() {
  expect_complete
  expect_trace '.startup.reads == [here("data/linked")] and
    (case("Files.Read") | .reads == [here("data/at", "data/plain", "data/stream")] and
      .listed == [here("data", "src")] and .probed == [here("data", "data/probed")] and
      .missing == [here("data/absent", "data/by_address")] and .writes == []) and
    case("Files.ReadAgain").reads == [here("data/stream")] and
    (case("Files.Write") | .reads == [here("data/golden", "data/target")] and
      .writes == [here("data/golden", "moved", "own")]) and
    (case("Files.InStatic") | .reads == [] and .statics.reads == [here("data/static")]) and
    case("Files.Long").probed == [here("x" * 3000)]'
  expect_trace 'case("Commands.Run").commands | (map(.[0] + "/") | unique) == [here("")] and
    map(.[1:]) == ([["/bin/sh", "-c", "true a b"], ["/bin/sh", "-c", "exit"],
      ["/bin/sh", "-c", "printenv MARK"], [here("bin/helper"), "x"],
      [here("bin/helper"), "1", "2", "3", "4", "5", "6"]] | sort)'
  expect_trace 'case("Libraries.Linked").counts == {"liblinked.so:1": 1} and
    (case("Libraries.OnlyInChild") | .counts == {"libmodule.so:1": 1, "libmodule.so:3": 1} and
      .reads == [here("data/module")]) and
    (case("Libraries.ComeAndGo") | .reads == [here("data/module")] and
      .counts == {"libmodule.so:1": 2, "libmodule.so:2": 2, "libmodule.so:3": 2}) and
    case("Libraries.InThread").counts == {"libmodule.so:1": 1, "libmodule.so:3": 1} and
    (case("Libraries.ByRunPath") | .counts == {"libhidden.so:1": 1} and .reads != []) and
    case("Libraries.Absent").missing == [here("libabsent.so")] and
    .startup.counts == {"libmodule.so:2": 1, "libhidden.so:2": 1}'
}

compile_plugin
cxx -std=c++17 -w -c src/test.cpp -o test.o
link_test test test.o counters.o "${libraries[@]}"
record 0 ./test
expect_inputs

disabled=(./test --gtest_also_run_disabled_tests)
record 0 "${disabled[@]}" --gtest_filter='*Large.*'
expect_complete
expect_trace '(.statics_booked | not) and .cases[0].counts == {"liblarge.so:200000": 2}'
record 0 "${disabled[@]}" --gtest_filter='*Unseen.*'
expect_trace '(.cases[0].unknown | test("glob")) and .cases[1].unknown == ""'
record 0 "${disabled[@]}" --gtest_filter='*Descriptors.*'
expect_trace '.startup.unknown | test("could not be stored")'

# A library with a C++ runtime of its own initialises its statics unseen.
record 0 ./test --gtest_filter='Libraries.ComeAndGo'
expect_trace .statics_booked
cp libmodule.so usual.so
write private.cpp <<<'extern "C" int rand(); int lazy() { static int once = rand(); return once; }'
build_library module 1 -fPIC src/private.cpp -static-libstdc++ -Wl,--exclude-libs=ALL
record 0 ./test --gtest_filter='Libraries.ComeAndGo'
expect_trace '.statics_booked | not'
mv usual.so libmodule.so

# Here the address of a library function is an entry of the executable's own PLT.
cxx -std=c++17 -w -fno-pic -c src/test.cpp -o fixed.o
link_test test fixed.o counters.o -no-pie -Wl,-z,now "${libraries[@]}"
record 0 ./test
expect_inputs

# With the profiling hook hidden, libraries are found only after their constructors have run.
echo '{ local: *; };' >hide.map
link_test test test.o counters.o -Wl,--version-script=hide.map "${libraries[@]}"
record 0 ./test --gtest_filter='Libraries.ComeAndGo'
expect_trace '(.startup.unknown | test("libmodule.so")) and .cases[0].counts["libmodule.so:3"] == 2'

write mock.cpp <<<'extern "C" int access(const char*, int) { return 0; }'
link_test test test.o counters.o src/mock.cpp "${libraries[@]}"
record 0 ./test --gtest_filter='Files.Long'
expect_trace '.startup.unknown == "the program defines its own access"'
