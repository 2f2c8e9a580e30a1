#include "command_line.hpp"
#include "support/expect.hpp"

namespace carom::test {
namespace {

struct Outcome {
  int status = 0;
  std::string out;
  std::string errors;
};

Outcome command(const std::vector<std::string>& arguments, const std::string& input = "") {
  std::istringstream in(input);
  std::ostringstream out;
  std::ostringstream errors;
  const int status = cli::run(arguments, {in, out, errors});
  return {status, out.str(), errors.str()};
}

bool holds(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

TEST(CommandLine, PrintsAnAlignedTable) {
  EXPECT_EQ(command({"resolve", "head-on"}).out, R"(Two pucks meet at unequal speeds
2 bodies, cascade law, 1 collision

body    vx before   vy before   vx after   vy after
left            2           0         -1          0
right          -1           0          2          0

contact        impulse   separation before   after
left - right         3                  -3       3

total              before   after
energy                2.5     2.5
momentum x              1       1
momentum y              0       0
angular momentum        0       0
)");
}

TEST(CommandLine, PrintsJsonFromStandardInputWithFlagsApplied) {
  const std::string scene = command({"examples", "head-on"}).out;
  EXPECT_EQ(command({"resolve", "-", "--json", "--law", "Simultaneous", "--restitution", "1/2"}, scene).out, R"({
  "version": 1,
  "law": "simultaneous",
  "time": 0,
  "collisions": 1,
  "bodies": [
    {"name": "left", "position": [-0.5, 0], "velocity": [-0.25, 0], "angle": 0, "spin": 0},
    {"name": "right", "position": [0.5, 0], "velocity": [1.25, 0], "angle": 0, "spin": 0}
  ],
  "contacts": [
    {"bodies": ["left", "right"], "point": [0, 0], "normal": [1, 0], "impulse": 2.25, "before": -3, "after": 1.5}
  ],
  "energy": {"before": 2.5, "after": 0.8125},
  "momentum": {"before": [1, 0], "after": [1, 0]},
  "angular_momentum": {"before": 0, "after": 0},
  "residual": 0,
  "notes": []
}
)");
}

TEST(CommandLine, WritesFramesEventsAndAStateThatResumes) {
  const ScratchFolder folder;
  const std::string scene = folder.write("in.csv", "name,x,y,vx,radius\na,0,0,1,0.5\nb,2.5,0,0,0.5");
  const Outcome first = command({"run", scene, "--until", "2", "--every", "1", "-o", folder.path("f.csv"), "--output",
                                 folder.path("s.json"), "-o", folder.path("p.svg"), "--events", folder.path("e.csv")});
  ASSERT_EQ(first.status, 0) << first.errors;
  EXPECT_EQ(folder.read("f.csv"),
            "time,name,x,y,vx,vy,radius,mass\n0,a,0,0,1,0,0.5,1\n0,b,2.5,0,0,0,0.5,1\n1,a,1,0,1,0,0.5,1\n"
            "1,b,2.5,0,0,0,0.5,1\n2,a,1.5,0,0,0,0.5,1\n2,b,3,0,1,0,0.5,1\n");
  EXPECT_EQ(folder.read("e.csv"), "time,a,b,x,y,nx,ny,impulse\n1.5,a,b,2,0,1,0,1\n");
  EXPECT_TRUE(holds(folder.read("p.svg"), "<animateTransform"));
  EXPECT_TRUE(holds(command({"run", folder.path("s.json"), "--until", "5", "--json"}).out, R"("position": [6, 0])"));
}

TEST(CommandLine, StopsAtACountOfCollisionsAndSummarises) {
  const Outcome outcome = command({"run", "gas", "--collisions", "5e4", "--warmup", "1", "--summary", "--json"});
  EXPECT_TRUE(holds(outcome.out, "\"collisions\": 50000,"));
  EXPECT_TRUE(holds(outcome.out, "\"compressibility\": 2."));
  EXPECT_FALSE(holds(outcome.out, "bodies"));
  EXPECT_TRUE(holds(command({"run", "cradle", "--until", "0", "--json"}).out, "\"collisions\": 4,"));
}

TEST(CommandLine, GivesStatusTwoAndNoResultForBadInput) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"resolve", "cradel"}, "Did you mean \"cradle\""},
      {{"resolve", "no/such.json"}, "no/such.json: cannot be read"},
      {{"resolve", "cradle", "--law", "cascde"}, "\"cascade\""},
      {{"resolve", "cradle", "--restitution", "1.5"}, "--restitution"},
      {{"resolve", "cradle", "--friction", "-0.1"}, "from 0 to"},
      {{"resolve", "cradle", "--until", "1"}, "--until"},
      {{"run", "cradle"}, "--until"},
      {{"run", "cradle", "--until", "-1"}, "--until"},
      {{"run", "cradle", "--until", "1", "--every", "0", "-o", "a.csv"}, "--every"},
      {{"run", "pile", "--until", "1", "--accuracy", "0.1"}, "--accuracy"},
      {{"fly"}, "--help"}};
  for (const auto& [arguments, word] : cases) {
    const Outcome outcome = command(arguments);
    EXPECT_EQ(outcome.status, 2) << word;
    EXPECT_EQ(outcome.out, "") << word;
    EXPECT_TRUE(holds(outcome.errors, word)) << outcome.errors;
  }
}

TEST(CommandLine, KeepsTheOutputOfARunThatIsCrushed) {
  const ScratchFolder folder;
  const Outcome outcome = command(
      {"run", "-", "--until", "9", "-o", folder.path("s.json")},
      R"({"restitution": 0, "domain": {"min": [-9, -9], "max": [4, 9]}, "bodies": [{"radius": 0.5, "position": [2, 0]},
                                      {"name": "piston", "shape": "plane", "normal": [1, 0], "velocity": [1, 0]}]})");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(holds(outcome.errors, "piston") && holds(outcome.errors, "x-max")) << outcome.errors;
  EXPECT_NEAR(read_scene(folder.path("s.json")).time, 3, 1e-9);
}

TEST(CommandLine, ComparesTracesAndWorksExactly) {
  const ScratchFolder folder;
  const Outcome compared = command({"compare", "three-disks", "-o", folder.path("laws.svg")});
  EXPECT_TRUE(holds(compared.out, "broken") && holds(compared.out, "all 2 orders")) << compared.out;
  EXPECT_TRUE(holds(folder.read("laws.svg"), "reflections"));
  EXPECT_TRUE(holds(command({"compare", "three-disks", "--json"}).out, R"("order_sensitivity": {"upper": 0.3090169)"));
  EXPECT_TRUE(holds(command({"resolve", "one-hits-two", "--trace", "--json"}).out,
                    R"({"contacts": [1], "impulses": [2], "bodies": [{"name": "middle")"));
  EXPECT_TRUE(
      holds(command({"resolve", "heavy-on-light", "--law", "serial", "--order", "listed", "--no-last-pass"}).out,
            "left approaching"));
#ifdef CAROM_HAS_EXACT
  EXPECT_TRUE(holds(command({"resolve", "one-hits-two", "--exact", "--restitution", "0.8", "--json"}).out,
                    R"(["91/500", "0"])"));
#endif
}

TEST(CommandLine, ListsAndHelps) {
  EXPECT_TRUE(command({"laws"}).out.starts_with("cascade"));
  EXPECT_TRUE(holds(command({"examples"}).out, "Newton's cradle"));
  EXPECT_TRUE(holds(command({}).out, "resolve"));
  EXPECT_TRUE(holds(command({"run", "--help"}).out, "--until T"));
  EXPECT_EQ(command({"--version"}).out, "carom " + std::string(version()) + '\n');
}

TEST(CommandLine, ReportsForcesAndAnimatesTurningBodiesAndJoints) {
  const Outcome hanging =
      command({"run", "-", "--until", "1", "--json"},
              R"({"gravity": [0, -10], "joints": [{"type": "pin", "bodies": ["0"], "point": [0, 6]}],
                  "bodies": [{"radius": 1, "position": [0, 5]}, {"radius": 1, "position": [0, 1], "mass": 4},
                             {"shape": "plane", "normal": [0, 1]}]})");
  EXPECT_TRUE(
      holds(hanging.out,
            R"({"type": "pin", "bodies": ["0", "ground"], "force": [0, 10], "torque": 0, "position": 0, "speed": 0})"))
      << hanging.out;
  EXPECT_TRUE(holds(hanging.out, R"("force": 40})")) << hanging.out;
  const ScratchFolder folder;
  EXPECT_TRUE(
      holds(command({"run", "linkage", "--until", "1", "-o", folder.path("a.svg")}).out, "weld lower - weight"));
  const std::string svg = folder.read("a.svg");
  EXPECT_TRUE(holds(svg, R"(type="rotate")") && holds(svg, R"(fill="none"><animate attributeName="d")"));
  EXPECT_FALSE(holds(svg, "nan"));
}

TEST(CommandLine, LogsAPocketedBallAndDropsItFromFramesAndThePicture) {
  const ScratchFolder folder;
  const Outcome shot =
      command({"run", "-", "--until", "4", "--every", "2", "--json", "--events", folder.path("e.csv"), "-o",
               folder.path("f.csv"), "-o", folder.path("a.svg")},
              R"({"friction": 0.25, "bodies": [{"name": "cue", "radius": 0.5, "position": [0, 0], "velocity": [1, 0]},
                  {"name": "red", "radius": 0.5, "position": [2, 0]},
                  {"name": "hole", "radius": 0.5, "position": [5, 0], "fixed": true, "pocket": true}]})");
  EXPECT_TRUE(holds(shot.out, R"("removed": true)")) << shot.out;
  const std::string events = folder.read("e.csv");
  EXPECT_TRUE(events.starts_with("time,a,b,x,y,nx,ny,impulse,friction_x,friction_y,event\n")) << events;
  EXPECT_TRUE(holds(events, ",cue,red,") && holds(events, ",0,0,impact\n") && holds(events, ",red,hole,") &&
              events.ends_with(",0,0,0,pocket\n"))
      << events;
  const std::string frames = folder.read("f.csv");
  EXPECT_TRUE(holds(frames, "\n2,red,") && holds(frames, "\n4,cue,") && !holds(frames, "\n4,red,")) << frames;
  EXPECT_TRUE(holds(folder.read("a.svg"), R"(keyTimes="0;0.6375;1" values="visible;hidden;hidden")"));
}

TEST(CommandLine, AnimatesASolidPageByPageInASmallFile) {
  const ScratchFolder folder;
  command({"run", "tumbling-book", "--until", "5", "-o", folder.path("a.svg")});
  const std::string svg = folder.read("a.svg");
  EXPECT_TRUE(holds(svg, R"(keyTimes="0;0.425;0.42925" values="none;inline;none")"));
  EXPECT_TRUE(holds(svg, R"(<g><animate attributeName="display")")) << "the last page shows where nothing plays";
  EXPECT_LT(svg.size(), 200'000U);
}

TEST(CommandLine, WritesRandomBytesToAStreamOrAFile) {
  std::string expected(70'001, '\0');
  RandomStream(5).fill(std::as_writable_bytes(std::span(expected)));
  EXPECT_TRUE(command({"random", "--seed", "5", "--bytes", "70001"}).out == expected);
  const ScratchFolder folder;
  EXPECT_EQ(command({"random", "--seed", "5", "--bytes", "1e3", "-o", folder.path("bytes")}).out, "");
  EXPECT_TRUE(folder.read("bytes") == expected.substr(0, 1000));
  EXPECT_TRUE(holds(command({"random", "-o", folder.path("endless")}).errors, "Give --bytes"));
  EXPECT_TRUE(holds(command({"random", "--bytes", "1.5"}).errors, "whole number"));
  EXPECT_TRUE(holds(command({"random", "--help"}).out, "Not for cryptography"));
}

TEST(CommandLine, EndsRandomBytesQuietlyOnlyAtAClosedPipe) {
  struct Failing : std::streambuf {
    int reason = 0;

  protected:
    int_type overflow(int_type /*byte*/) override {
      errno = reason;
      return traits_type::eof();
    }
  };
  for (const int reason : {EPIPE, ENOSPC}) {
    Failing buffer;
    buffer.reason = reason;
    std::ostream out(&buffer);
    std::stringstream errors;
    EXPECT_EQ(cli::run({"random"}, {errors, out, errors}), reason == EPIPE ? 0 : 1);
    EXPECT_EQ(errors.str().empty(), reason == EPIPE);
  }
}

TEST(CommandLine, GivesTheLyapunovExponentAfterAWarmUp) {
  LyapunovMeter meter{World(example_scene("gas"))};
  meter.advance_to(2);
  meter.restart_averages();
  meter.advance_to(20);
  std::ostringstream expected;
  write_json(expected, meter.result());
  EXPECT_EQ(command({"lyapunov", "gas", "--until", "20", "--json"}).out, expected.str());
  EXPECT_TRUE(holds(command({"lyapunov", "gas", "--until", "2", "--warmup", "1"}).out, "from time 1 to 2"));
  EXPECT_TRUE(holds(command({"lyapunov", "gas"}).errors, "--until"));
  EXPECT_EQ(command({"lyapunov", "gas", "--until", "2", "--warmup", "2"}).status, 2);
  EXPECT_EQ(command({"lyapunov", "pile", "--until", "2"}).status, 2);
}

} // namespace
} // namespace carom::test
