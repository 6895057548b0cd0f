// CIF as files: imports, the usual checks, and the annotated model.
#include <gmock/gmock.h>

#include "program.hpp"

namespace unplait {
namespace {

class CifFilesTest : public ProgramTest {
protected:
  /// The first line of what `check -o` writes.
  std::string annotation(const std::string& arguments) const {
    unplait("check " + arguments + " -o checked.cif");
    const std::string text = read("checked.cif");
    return text.starts_with("@@") ? text.substr(0, text.find('\n')) : text.empty() ? "no file" : "";
  }
};

TEST_F(CifFilesTest, ImportsAreReadOnceAndTheirGroupsMerge) {
  shell("mkdir parts out");
  write("parts/a.cif",
        "namespace site.hall; import \"b.cif\", \"../top.cif\";\n"
        "plant a: disc int[0..N] x in any; location: initial; marked; end");
  write("parts/b.cif",
        "import \"a.cif\"; group site: plant b: disc bool y in any; location: initial; marked; end "
        "end");
  write("top.cif",
        R"(import "parts\\a.cif", "./parts/b.cif"; svgfile "top.svg"; const int N = 2;)");
  const std::string question = " --reachable 'site.hall.a.x = 2 and site.b.y'";
  EXPECT_EQ(unplait("check top.cif" + question).status, 0);
  EXPECT_THAT(unplait("count top.cif").out, testing::HasSubstr("states: 6"));

  // A copy would import the original through the cycle.
  EXPECT_THAT(unplait("check top.cif -o out/top.cif").err, testing::HasSubstr("imports the model"));
  shell("sed -i 's|, \"../top.cif\"||' parts/a.cif");
  EXPECT_EQ(unplait("check top.cif -o out/top.cif").status, 0);
  EXPECT_THAT(read("out/top.cif"), testing::HasSubstr(R"(svgfile "../top.svg")"));
  EXPECT_EQ(unplait("check out/top.cif" + question).status, 0);
  EXPECT_THAT(unplait("check top.cif -o parts/b.cif").err, testing::HasSubstr("reads it"));
}

TEST_F(CifFilesTest, AnImportInAnotherCaseIsPointedOut) {
  shell("mkdir Parts");
  write("Parts/Lamp.cif", "plant lamp: location: initial; end");
  write("top.cif", R"(import "parts/lamp.CIF";)");
  EXPECT_THAT(unplait("count top.cif").err,
              testing::HasSubstr("'Parts/Lamp.cif' differs only in letter case"));
}

TEST_F(CifFilesTest, AWideInputTakesEveryValue) {
  write("wide.cif",
        R"(input int[0..99999] depth; input bool on; plant invariant on => depth >= 50000;
    plant Sump:
      controllable c_drain;
      location Wait: initial; marked; edge c_drain when depth > 70000 goto Drained;
      location Drained: marked;
    end)");
  EXPECT_THAT(unplait("count wide.cif").out, testing::HasSubstr("states: 300,000"));
  EXPECT_EQ(unplait("check wide.cif").status, 0);
  for (const std::string engine : {"symbolic", "deduce"}) {
    const Exit exit =
        unplait("check wide.cif --reachable 'Sump.Drained and depth = 7' --engine " + engine);
    EXPECT_THAT(exit.out, testing::HasSubstr("depth := 7")) << engine;
  }
  write("bound.cif", R"(import "wide.cif"; requirement invariant depth != 77777;)");
  EXPECT_THAT(unplait("check bound.cif --controllable").out,
              testing::HasSubstr("controllable: violated"));
}

TEST_F(CifFilesTest, AControllerGetsTheUsualChecksInEitherLanguage) {
  ASSERT_EQ(unplait("convert tank.cif -o tank.plait").status, 0);
  for (const std::string model : {"tank.cif", "tank.plait"}) {
    const Exit exit = unplait("check " + model);
    EXPECT_EQ(exit.status, 0);
    for (const std::string name : {"bounded-response", "finite-response",
                                   "nonblocking-under-control", "confluence", "assertions"}) {
      EXPECT_THAT(exit.out, testing::HasSubstr(name + ": holds"));
    }
  }
}

TEST_F(CifFilesTest, TheAnnotationHeadsTheUnchangedModel) {
  EXPECT_EQ(unplait("check tank.cif -o a.cif").status, 0);
  EXPECT_EQ(read("a.cif"),
            "@@controller:properties(boundedResponse: true, uncontrollablesBound: 1, "
            "controllablesBound: 2, confluence: true, finiteResponse: true, "
            "nonBlockingUnderControl: true)\n" +
                read("tank.cif"));
  EXPECT_EQ(unplait("check a.cif --finite-response -o a.cif").status, 0);
  EXPECT_EQ(read("a.cif"), "@@controller:properties(finiteResponse: true)\n" + read("tank.cif"));
}

TEST_F(CifFilesTest, BytesThatEscetRejectsGetNoAnnotation) {
  write("marked.cif", "\xef\xbb\xbf" + read("tank.cif"));
  write("imports.cif", "import \"marked.cif\";");
  write("accent.cif", "// \xe9\n" + read("tank.cif"));
  for (const std::string model : {"imports.cif", "accent.cif"})
    EXPECT_THAT(unplait("check " + model + " -o out.cif").err, testing::HasSubstr("only ASCII"));
  EXPECT_FALSE(exists("out.cif"));
  EXPECT_EQ(unplait("check marked.cif -o out.cif").status, 0);
}

TEST_F(CifFilesTest, TheAnnotationClaimsOnlyWhatWasShown) {
  write("stale.cif", "@@controller:properties(confluence: true)\n" + read("crossing.cif"));
  write("importer.cif", "import \"stale.cif\";");
  write("silent.cif", "plant p: location: initial; marked; edge tau; end");
  write("unused.cif", read("tank.cif") + "const bool unused = 1;");
  for (const std::string model : {"importer.cif", "silent.cif", "unused.cif", "peterson.plait"})
    EXPECT_EQ(annotation(model), "no file") << model;

  EXPECT_EQ(annotation("stale.cif --confluence"), "@@controller:properties(confluence: false)");
  EXPECT_EQ(annotation("stale.cif --confluence --compare main.car"), "");
  EXPECT_EQ(annotation("stale.cif --confluence-uncontrollable"), "");
  EXPECT_EQ(annotation("stale.cif --confluence --engine unfold"), "");
  EXPECT_EQ(annotation("tank.cif --bounded-response --response-in iterations"), "");
  EXPECT_EQ(annotation("'" UNPLAIT_SOURCE_DIR "/tests/models/out_of_range.cif' --finite-response"),
            "");
}

}  // namespace
}  // namespace unplait
