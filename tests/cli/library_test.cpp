// Uses only the public header.
#include <gmock/gmock.h>

#include <unplait/unplait.hpp>

namespace unplait::api {
namespace {

using testing::HasSubstr;

Model example(const std::string& name) { return {UNPLAIT_SOURCE_DIR "/examples/" + name}; }

/// Counts up for ever, so no search of it ends.
Model endless() { return {"up.plait", "var n: int = 0\naction up do n := n + 1\n"}; }

TEST(LibraryTest, ABuiltNetGivesATraceWithItsChanges) {
  const Net net{{{"a", 2}, {"b", 0}}, {{"join", {{"a", 2}}, {{"b", 1}}}}};
  const Report report = Job{net.model(), {{"deadlock-free"}, {"invariant", "b <= 1"}}}.run();
  EXPECT_EQ(report.verdict(), Verdict::violated);
  const std::vector<Result> results = report.results();
  ASSERT_EQ(results.size(), 2);
  EXPECT_EQ(results[0].assurance, "replayed");
  const Trace& trace = results[0].traces.at(0);
  EXPECT_EQ(trace.initial, (Values{{"a", 2}, {"b", 0}}));
  ASSERT_EQ(trace.steps.size(), 1);
  EXPECT_EQ(trace.steps[0].action, "join");
  EXPECT_EQ(trace.steps[0].changes, (Values{{"a", 0}, {"b", 1}}));
  EXPECT_EQ(results[1].verdict, Verdict::holds);
}

TEST(LibraryTest, EachKindOfEvidenceCanBeRead) {
  const auto only = [](const Model& model, const Question& question) {
    return Job{model, {question}}.run().results().at(0);
  };
  const Model toggle{"t.plait", "var on: bool = false\naction flip do on := not on\n"};
  const Trace lasso = only(toggle, {"ltl", "F G on"}).traces.at(0);
  EXPECT_EQ(lasso.steps.size() - lasso.loop_start.value(), 2);
  EXPECT_EQ(only(example("crossing.cif"), {"confluence"}).traces.size(), 2);
  EXPECT_FALSE(only(example("readers_writers.spec"), {"property", "target"}).invariant.empty());
  const Result broken = only(example("phone.plait"), {"safety"}).findings.at(0);
  EXPECT_EQ(broken.name, "breaks(phone.Call, solvent)");
  EXPECT_EQ(broken.traces.at(0).steps.back().changes.at("balance"), 0);
}

TEST(LibraryTest, BadInputNamesItsPlace) {
  const auto error_of = [](const auto& attempt) {
    try {
      std::ignore = attempt();
    } catch (const Error& error) {
      return std::string{error.what()};
    }
    return std::string{};
  };
  EXPECT_THAT(error_of([] {
                return Job{{"m.plait", "var x: 0..1 = y"}, {}}.run();
              }),
              HasSubstr("m.plait:1:15: error"));
  EXPECT_THAT(error_of([] { return Job{endless(), {{"beauty"}}}; }), HasSubstr("--beauty"));
  EXPECT_THAT(error_of([] { return Net{{}, {{"t", {{"p", 1}}}}}.model(); }), HasSubstr("'p'"));
}

TEST(LibraryTest, ALimitOrACancellationKeepsWhatIsKnown) {
  const std::vector<Question> questions{{"reachable", "n == 3"}, {"invariant", "n >= 0"}};
  Job job{endless(), questions, {.flags = {"--engine=explicit"}}};
  const auto results = job.run({.answer = [&](const auto&, Verdict) { job.cancel(); }}).results();
  EXPECT_EQ(results.at(0).verdict, Verdict::holds);
  EXPECT_THAT(results.at(1).reason, HasSubstr("interrupted"));

  Job limited{endless(), questions, {.seconds = 0.1, .flags = {"--engine=explicit"}}};
  EXPECT_THAT(limited.run().results().at(1).reason, HasSubstr("time limit"));
}

TEST(LibraryTest, ManyModelsGiveEveryResult) {
  const std::string order = example("order.pnml").path;
  const Report report =
      Job{std::vector<std::string>{"check", "missing.pnml", order, "--sound"}}.run();
  const std::vector<Result> results = report.results();
  ASSERT_EQ(results.size(), 2);
  EXPECT_EQ(results[0].model, "missing.pnml");
  EXPECT_EQ(results[0].verdict, Verdict::unknown);
  EXPECT_THAT(results[0].reason, HasSubstr("cannot"));
  EXPECT_EQ(results[1].model, order);
  EXPECT_EQ(results[1].facts.at("fails"), "proper completion");
  EXPECT_EQ(results[1].traces.size(), 1);
  EXPECT_EQ(report.figures().at("refused"), "1");
}

TEST(LibraryTest, CircuitsAndSupervisorsNeedNoOtherInterface) {
  const Result conflict = Job{example("circuits/halver.g"), {{"csc"}}}.run().results().at(0);
  EXPECT_EQ(conflict.verdict, Verdict::violated);
  EXPECT_EQ(conflict.traces.size(), 2);
  Job synthesis{std::vector<std::string>{"synthesise", example("synthesis/buffer.cif").path}};
  const Report report = synthesis.run();
  EXPECT_EQ(report.results().at(0).verdict, Verdict::holds);
  EXPECT_TRUE(report.figures().contains("states"));
}

TEST(LibraryTest, AnyCommandRuns) {
  Job job{std::vector<std::string>{"count", example("phone.plait").path}};
  EXPECT_EQ(job.run().figures().at("states"), "13");
  EXPECT_THROW(std::ignore = job.run(), Error);
}

}  // namespace
}  // namespace unplait::api
