#include "recording/inputs.h"

#include <gtest/gtest.h>
#include <sys/stat.h>

#include "support/scratch_folder.h"

namespace paretest {
namespace {

class Inputs : public testing::Test {
 protected:
  void SetUp() override {
    build.set_roots(root / "source", root / "build");
    fs::create_directories(root / "source/data");
    fs::create_directories(root / "build");
    write_file(root / "source/data/a", "1");
  }

  /// As if the run had begun before, or after, everything in the folder was written.
  Footprint footprint_of(const Accesses& accesses, bool written_in_run) {
    Trace trace;
    static_cast<Accesses&>(trace.cases.emplace_back().activity) = accesses;
    Workspace workspace(build);
    Footprint footprint;
    InputFinder(workspace, now_us() + (written_in_run ? -1 : 1) * 60'000'000)
        .add_accesses(accesses, Outputs(trace), footprint);
    return footprint;
  }

  ScratchFolder scratch;
  fs::path root = fs::canonical(scratch.path());
  Build build;
};

TEST_F(Inputs, AFolderCountsByItsNamesOnlyIfItWasListed) {
  const std::string folder = root / "source/./data/";
  EXPECT_EQ(footprint_of({.listed = {folder}}, false).inputs,
            (std::vector<Input>{{InputKind::file, "<source>/data", content_digest(folder)}}));
  EXPECT_EQ(footprint_of({.reads = {folder}}, true).inputs.at(0).kind, InputKind::presence);
}

TEST_F(Inputs, WhatSomethingElseWroteOrRemovedIsUnknown) {
  EXPECT_NE(footprint_of({.reads = {root / "source/data/a"}}, true).unknown, "");
  EXPECT_NE(footprint_of({.listed = {root / "source/data"}}, true).unknown, "");
  EXPECT_NE(footprint_of({.missing = {root / "source/data/a"}}, true).unknown, "");
  EXPECT_NE(footprint_of({.probed = {root / "build/gone"}}, false).unknown, "");
}

TEST_F(Inputs, ScratchFilesLeaveOnlyTheFolderThatTheyNeed) {
  const Accesses accesses{.reads = {root / "build/made/file", "/dev/urandom"},
                          .missing = {"/tmp/paretest-inputs-absent", root / "build/made"},
                          .writes = {root / "build/made"}};
  EXPECT_EQ(
      footprint_of(accesses, true),
      (Footprint{.inputs = {{InputKind::presence, "<build>", presence_digest(root / "build")}},
                 .may_vary = true}));
}

TEST_F(Inputs, ASourceFileCountsEvenIfTheTestRewritesIt) {
  const std::string file = root / "source/data/a";
  EXPECT_EQ(footprint_of({.reads = {file}, .writes = {file}}, true).inputs,
            (std::vector<Input>{
                {InputKind::file, "<source>/data/a", content_digest(file)},
                {InputKind::presence, "<source>/data", presence_digest(root / "source/data")}}));
}

TEST_F(Inputs, AScriptOrAMissingProgramIsUnknown) {
  for (const std::string program : {root / "source/data/a", root / "absent", fs::path("bare")}) {
    EXPECT_NE(footprint_of({.commands = {{root, program}}}, false).unknown, "") << program;
  }
}

TEST_F(Inputs, ATreeDigestSeesDeepEditsAndSurvivesLoopsAndPipes) {
  const fs::path source = root / "source";
  fs::create_directory_symlink(source, source / "data/loop");
  ASSERT_EQ(mkfifo((source / "pipe").c_str(), 0600), 0);
  const Digest tree = tree_digest(source);
  const Digest names = content_digest(source);
  write_file(source / "data/a", "1");
  EXPECT_EQ(tree_digest(source), tree);
  write_file(source / "data/a", "2");
  EXPECT_NE(tree_digest(source), tree);
  EXPECT_EQ(content_digest(source), names);
}

TEST_F(Inputs, ADamagedLibraryIsReadAsBytes) {
  for (const std::string start : {"\177ELF\2\1\1", "!<arch>\n", "!<thin>\n", ""}) {
    write_file(root / "one", start + std::string(100, 'a'));
    write_file(root / "other", start + std::string(100, 'b'));
    EXPECT_NE(read_linked_code(root / "one", build, true).digest,
              read_linked_code(root / "other", build, true).digest)
        << start;
  }
  EXPECT_EQ(read_linked_code(root / "absent", build, true).digest, 0);
}

}  // namespace
}  // namespace paretest
