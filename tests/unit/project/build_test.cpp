#include "project/build.h"

#include <gtest/gtest.h>

#include "support/scratch_folder.h"
#include "support/user_error.h"

namespace paretest {
namespace {

TEST(Build, MakesPathsPortable) {
  Build build;
  build.set_roots("/home/shop", "/home/shop/out");
  EXPECT_EQ(build.portable("-I/home/shop/out/gen /home/shop/a /home/shop2/b /home/shop"),
            "-I<build>/gen <source>/a /home/shop2/b <source>");
  EXPECT_EQ(build.local("<build>/gen"), "/home/shop/out/gen");
  EXPECT_EQ(shown_path("<source>/café.cpp"), "café.cpp");
}

TEST(Build, IsFoundFromASubfolderAndByConfiguration) {
  const ScratchFolder root;
  fs::create_directories(root.path() / "paretest");
  fs::create_directories(root.path() / "tests");
  for (const std::string type : {"Debug", "Release"}) {
    write_file(root.path() / "paretest" / ("build-" + type + ".txt"),
               "format\t1\nsource_root\t/shop\nbuild_root\t/out\nbuild_type\t" + type +
                   "\nnot_product\t/shop/test\n");
  }
  const Build build = read_build(root.path() / "tests", "debug");
  EXPECT_EQ(build.build_type, "Debug");
  EXPECT_TRUE(build.is_product_source("<source>/tester.cpp"));
  EXPECT_FALSE(build.is_product_source("<source>/test/a.cpp"));
  EXPECT_FALSE(build.is_product_source("/usr/include/stdio.h"));
  EXPECT_THROW(static_cast<void>(read_build(root.path(), "")), UserError);
}

}  // namespace
}  // namespace paretest
