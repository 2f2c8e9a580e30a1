// Signals and kills need a process of their own, and are in long_run_test.py.
#include "command_line.hpp"
#include "support/checkpoints.hpp"
#include "system/system.hpp"

namespace carom::test {
namespace {

using Arguments = std::vector<std::string>;

/// `carom run` in a folder, whose files are written @name.
class Session {
public:
  /// Returns the exit status.
  int run(Arguments arguments, const Arguments& more = {}) {
    arguments.insert(arguments.end(), more.begin(), more.end());
    for (std::string& argument : arguments) {
      if (argument.starts_with('@')) argument = folder.path(argument.substr(1));
    }
    arguments.insert(arguments.begin(), "run");
    std::istringstream in;
    std::ostringstream printed;
    std::ostringstream said;
    const int status = cli::run(arguments, {in, printed, said});
    out.clear();
    std::istringstream lines(printed.str());
    for (std::string line; std::getline(lines, line);) {
      if (line.find("second") == std::string::npos) out += line + '\n';
    }
    errors = said.str();
    return status;
  }
  bool said(std::string_view words) const { return errors.find(words) != std::string::npos; }

  ScratchFolder folder;
  /// Without the timing.
  std::string out;
  std::string errors;
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): only a lack of memory throws
const Arguments every_output{"-o", "@a.xyz", "-o", "@a.csv", "-o", "@a.svg", "-o", "@a.json", "--events", "@events"};

void expect_as_unbroken(Arguments plan, const std::vector<Arguments>& stops) {
  plan.insert(plan.end(), every_output.begin(), every_output.end());
  plan.emplace_back("--json");
  Session unbroken;
  ASSERT_EQ(unbroken.run(plan, stops.back()), 0) << unbroken.errors;
  Session broken;
  plan.insert(plan.end(), {"--checkpoint", "@run"});
  for (const Arguments& stop : stops) {
    ASSERT_EQ(broken.run(plan, stop), 0) << broken.errors;
    plan = {"@run", "--json"};
  }
  EXPECT_EQ(broken.out, unbroken.out);
  for (const char* file : {"a.xyz", "a.csv", "a.svg", "a.json", "events"})
    EXPECT_TRUE(broken.folder.read(file) == unbroken.folder.read(file)) << file;
  EXPECT_EQ(broken.folder.file_count(), 6U);
}

TEST(Resuming, MayChangeTheThreadsWithoutChangingTheFiles) {
  expect_as_unbroken({"tumbling", "--every", "0.25"},
                     {{"--until", "0.6", "--threads", "3"}, {"--until", "2", "--threads", "1"}});
  for (const char* count : {"100000", "1.5", "many"}) {
    Session session;
    EXPECT_NE(session.run({"tumbling", "--until", "1", "--threads", count}), 0);
    EXPECT_TRUE(session.said("--threads")) << session.errors;
  }
}

TEST(Resuming, GivesTheFilesOfAnUnbrokenRun) {
  // Three times 0.3 is just below 0.9, and three times 0.1 just above 0.3.
  expect_as_unbroken({"tumbling", "--every", "0.3"},
                     {{"--until", "0"}, {"--until", "0.9"}, {"--until", "1"}, {"--until", "1.5"}, {"--until", "2"}});
  expect_as_unbroken({"pool-table", "--every", "0.1"}, {{"--until", "0.3"}, {"--collisions", "30"}, {"--until", "1"}});
}

TEST(Resuming, GivesTheSamePictureWithoutEveryIfTheEndStays) {
  expect_as_unbroken({"tumbling"}, {{"--until", "2", "--collisions", "2"}, {"--until", "2"}});
}

TEST(Resuming, GivesTheAveragesOfAnUnbrokenGas) {
  expect_as_unbroken({"gas", "--every", "0.25", "--warmup", "0.3"},
                     {{"--collisions", "50"}, {"--until", "0.3"}, {"--until", "0.6"}, {"--collisions", "3000"}});
}

TEST(Resuming, KeepsTheWarmUpWhetherItIsPastOrToCome) {
  Session session;
  const Arguments rough_gas{"gas", "--friction", "0.1", "--warmup", "0.15", "--json", "--summary"};
  ASSERT_EQ(session.run(rough_gas, {"--until", "0.25"}), 0);
  const std::string unbroken = session.out;
  ASSERT_EQ(session.run(rough_gas, {"--collisions", "1", "--checkpoint", "@run"}), 0);
  ASSERT_EQ(session.run({"@run", "--until", "0.2"}), 0) << session.errors;
  EXPECT_EQ(session.run({"@run", "--until", "1", "--warmup", "0.01"}), 2);
  ASSERT_EQ(session.run({"@run", "--until", "0.25", "--json", "--summary"}), 0) << session.errors;
  EXPECT_EQ(session.out, unbroken);
}

TEST(Resuming, WritesAgainWhatFollowedTheCheckpointAndDropsScraps) {
  Session session;
  ASSERT_EQ(session.run({"tumbling", "--until", "1", "--every", "0.25", "--checkpoint", "@run"}, every_output), 0);
  const std::string early = session.folder.read("run");
  ASSERT_EQ(session.run({"@run", "--until", "2"}), 0);
  const std::string frames = session.folder.read("a.xyz");
  const std::string events = session.folder.read("events");
  session.folder.write("run", early);
  session.folder.write("a.xyz", frames + "7\nhalf a fra");
  ASSERT_EQ(session.run({"@run", "--until", "2"}), 0);
  EXPECT_EQ(session.folder.read("a.xyz"), frames);
  EXPECT_EQ(session.folder.read("events"), events);
}

/// A run to time 2, with the checkpoint "early" from time 0.6.
void run_past_a_copy(Session& session) {
  ASSERT_EQ(session.run({"tumbling", "--until", "0.6", "--every", "0.25", "--checkpoint", "@run"}, every_output), 0);
  session.folder.write("early", session.folder.read("run"));
  ASSERT_EQ(session.run({"@run", "--until", "2"}), 0);
}

TEST(Resuming, FromAnEarlierCopyKeepsWhatALaterRunWrote) {
  Session session;
  run_past_a_copy(session);
  const auto files = [&] {
    return session.folder.read("a.xyz") + session.folder.read("a.csv") + session.folder.read("events");
  };
  const std::string whole = files();
  for (const Arguments& stop : {Arguments{}, {"--until", "1"}, {"--until", "1.1"}, {"--until", "1.9"}}) {
    ASSERT_EQ(session.run({"@early"}, stop), 0) << session.errors;
    EXPECT_TRUE(session.said("a.xyz goes on after time")) << session.errors;
    EXPECT_TRUE(files() == whole);
  }
  EXPECT_EQ(session.run({"@early", "--until", "3", "--every", "0.5"}), 2);
  EXPECT_TRUE(session.said("another --every")) << session.errors;
  EXPECT_TRUE(files() == whole);
  EXPECT_EQ(session.run({"@run", "--until", "3"}), 0) << session.errors;
  EXPECT_EQ(session.folder.file_count(), 7U);
}

TEST(Resuming, SetsAsideAFileWhoseLaterFramesDiffer) {
  Session session;
  run_past_a_copy(session);
  const std::string frames = session.folder.read("a.csv");
  std::string other = frames;
  other.insert(other.find("\n1.25,") + 6, "other ");
  session.folder.write("a.csv", other);
  session.folder.write("a.old.csv", "taken");
  ASSERT_EQ(session.run({"@early", "--until", "2"}), 0);
  EXPECT_TRUE(session.said("a.old2.csv")) << session.errors;
  EXPECT_TRUE(session.folder.read("a.csv") == frames);
  EXPECT_TRUE(session.folder.read("a.old2.csv") == other);
  EXPECT_EQ(session.folder.read("a.old.csv"), "taken");
}

TEST(Resuming, RefusesAChangedFileAndReplacesOneThatIsGone) {
  Session session;
  ASSERT_EQ(session.run({"linkage", "--until", "1", "--every", "0.5", "--checkpoint", "@run", "-o", "@a.csv"}), 0);
  const std::string other(session.folder.read("a.csv").size(), 'x');
  for (const std::string& text : {other, other.substr(0, 9)}) {
    session.folder.write("a.csv", text);
    EXPECT_EQ(session.run({"@run", "--until", "2"}), 2);
    EXPECT_TRUE(session.said("a.csv: it is shorter")) << session.errors;
    EXPECT_EQ(session.folder.read("a.csv"), text);
  }
  std::filesystem::remove(session.folder.path("a.csv"));
  ASSERT_EQ(session.run({"@run", "--until", "2"}), 0);
  EXPECT_TRUE(session.said("is gone"));
  const std::string second_part = session.folder.read("a.csv");
  EXPECT_TRUE(second_part.starts_with("time,name") && second_part.find("\n1,") == second_part.find('\n'));

  ASSERT_EQ(session.run({"@run", "--until", "3", "--every", "0.4", "-o", "@b.csv", "-o", "@b.svg"}), 0);
  EXPECT_EQ(session.folder.read("a.csv"), second_part);
  EXPECT_NE(session.folder.read("b.csv").find("\n2.8000000000000003,"), std::string::npos);
}

TEST(Resuming, WritesOnlyNearTheCheckpointUnlessToldTo) {
  Session session;
  const ScratchFolder elsewhere;
  ASSERT_EQ(session.run({"linkage", "--until", "1", "--checkpoint", "@run", "-o", elsewhere.path("a.json")}), 0);
  EXPECT_EQ(session.run({"@run", "--until", "2"}), 2);
  EXPECT_TRUE(session.said("outside this folder")) << session.errors;
  EXPECT_EQ(session.run({"@run", "--until", "2", "-o", elsewhere.path("a.json")}), 0);
}

TEST(Resuming, RefusesBadFlagsWithNothingLost) {
  Session session;
  ASSERT_EQ(session.run({"linkage", "--until", "1", "--checkpoint", "@run"}), 0);
  const std::string saved = session.folder.read("run");
  session.folder.write("scene.json", example("linkage").text);
  session.folder.write("cut", saved.substr(0, saved.size() / 2));
  const std::vector<std::pair<Arguments, std::string>> cases{
      {{"@run", "--restitution", "0.5"}, "--restitution cannot be given"},
      {{"@run", "--law", "serial"}, "--law cannot be given"},
      {{"@run", "--until", "0.5"}, "--until is 0.5"},
      {{"@cut", "--until", "2"}, "cut: the checkpoint is damaged"},
      {{"linkage", "--until", "1", "--checkpoint-every", "1"}, "Add --checkpoint"},
      {{"linkage", "--until", "1", "--checkpoint", "@run", "--checkpoint-every", "-1"}, "--checkpoint-every is -1"},
      {{"linkage", "--until", "1", "--checkpoint", "@none/run"}, "cannot be written"},
      {{"linkage", "--until", "1", "--checkpoint", "@a.csv", "-o", "@a.csv"}, "two outputs"},
      {{"@scene.json", "--until", "1", "--checkpoint", "@scene.json"}, "would be lost"},
      {{"linkage", "--until", "1", "--checkpoint", "-"}, "cannot be a stream"}};
  for (const auto& [arguments, words] : cases) {
    EXPECT_EQ(session.run(arguments), 2) << words;
    EXPECT_TRUE(session.said(words)) << session.errors;
  }
  ASSERT_EQ(session.run({"@run", "--until", "2", "--checkpoint", "@branch"}), 0);
  ASSERT_EQ(session.run({"tumbling", "--until", "1", "--checkpoint", "@run"}), 0);
  EXPECT_TRUE(session.folder.read("run.old") == saved);
}

TEST(FileNames, MayBeInAnyScriptThroughARunAndItsResumption) {
  Session session;
  const ScratchFolder& folder = session.folder;
  folder.write("été/球.csv", "x,y,vx,radius\n0,0,1,0.5\n2.5,0,0,0.5");
  folder.write("été/шар.json", R"({"bodies": "球.csv"})");
  const Arguments start{"@été/шар.json", "--until",          "1", "--every", "1", "-o", "@été/🎱.csv",
                        "--checkpoint",  "@été/ß.checkpoint"};
  ASSERT_EQ(session.run(start, {"--events", "@été/ç.csv"}), 0) << session.errors;
  ASSERT_EQ(session.run({"@été/ß.checkpoint", "--until", "2", "--force-chains", "@été/ø.svg"}), 0) << session.errors;
  EXPECT_TRUE(folder.read("été/🎱.csv").starts_with("time,name,x,y,vx,vy,radius,mass\n0,"));
  EXPECT_NE(folder.read("été/🎱.csv").find("\n2,"), std::string::npos);
  EXPECT_NE(folder.read("été/ç.csv").find("\n1.5,"), std::string::npos);
  EXPECT_NE(folder.read("été/ø.svg"), "");

  ASSERT_EQ(session.run(start), 0) << session.errors;
  EXPECT_TRUE(session.said("ß.checkpoint.old")) << session.errors;
  EXPECT_NE(folder.read("été/ß.checkpoint.old"), "");

  ASSERT_EQ(session.run({"gas", "--until", "0.2", "--measure", "@été/μέτρα", "--checkpoint", "@été/ж.checkpoint"}), 0)
      << session.errors;
  ASSERT_EQ(session.run({"@été/ж.checkpoint", "--until", "0.4"}), 0) << session.errors;
  EXPECT_FALSE(std::filesystem::is_empty(detail::os::path_of(folder.path("été/μέτρα"))));
  EXPECT_EQ(folder.file_count(), 1);

  EXPECT_EQ(session.run({"@été/無.json", "--until", "1"}), 2);
  EXPECT_TRUE(session.said("été/無.json: cannot be read")) << session.errors;
}

} // namespace
} // namespace carom::test
