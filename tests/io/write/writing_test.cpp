#include "support/expect.hpp"

namespace carom::test {
namespace {

TEST(SavedScene, KeepsEveryKey) {
  const std::string text = R"({
  "version": 1,
  "title": "All \"of\" it",
  "description": "Every key",
  "dimension": 3,
  "time": 0.1,
  "law": "bilateral",
  "step_limit": 7,
  "seed": 8,
  "order": "listed",
  "separate_joints": true,
  "last_pass": false,
  "restitution": 0.5,
  "stiffness": 3,
  "gravity": [0, 0, -9.8],
  "touch": 1e-06,
  "pairs": [
    {"between": ["a", "b"], "restitution": 0.25, "stiffness": 2}
  ],
  "domain": {"min": [0, 0, 0], "max": [9, 9, 9], "periodic": [true, false, false], "material": "b", "restitution": 0.75},
  "bodies": [
    {"name": "p", "radius": 0.30000000000000004, "position": [1, 2, 3], "orientation": [0, 1, 0, 0], "velocity": [4, 5, 6], "spin": [7, 8, 9], "mass": 2, "inertia": [[2, 1, 0], [1, 2, 0], [0, 0, 2]], "material": "a", "restitution": 1, "stiffness": 4, "color": "red"},
    {"shape": "compound", "parts": [{"shape": "box", "size": [1, 2, 3], "position": [1, 0, 0]}, {"shape": "segment", "ends": [[0, 0, 0], [1, 0, 0]], "radius": 0.5, "position": [0, 0, 0]}], "position": [5, 5, 5], "fixed": true}
  ],
  "joints": [
    {"type": "hinge", "bodies": ["p", "1"], "point": [1, 1, 1], "axis": [0, 0, 1]},
    {"type": "rope", "bodies": ["p"], "points": [[1, 2, 3], [1, 2, 5]], "length": 4}
  ],
  "springs": [
    {"bodies": ["p"], "points": [[1, 2, 3], [0, 0, 0]], "stiffness": 8, "length": 2, "damping": 0.5}
  ],
  "contacts": [
    {"bodies": ["p", "1"], "normal": [1, 0, 0], "point": [2, 2, 2], "restitution": 0}
  ]
}
)";
  EXPECT_EQ(file_of(parse_scene(text)), text);
  for (const Example& entry : examples()) {
    const std::string saved = file_of(parse_scene(entry.text));
    EXPECT_EQ(file_of(parse_scene(saved)), saved) << entry.name;
  }
}

TEST(Output, ReadsBackWithAwkwardNamesUnchanged) {
  const std::vector<std::string> names{"=SUM(A1)", "a, \"b\"\nc", " <script>&", "'é%20", "#1"};
  Scene scene = example_scene("cradle");
  for (std::size_t i = 0; i < names.size(); ++i) scene.bodies[i].name = names[i];
  scene.bodies[0].color = "url(x)\"/><script>";
  scene.bodies[0].velocity.y = 1 / 3.0;
  const Result result = run(scene, 0.1);
  const ScratchFolder folder;
  for (const char* name : {"a.json", "a.csv", "a.xyz"}) {
    Output::by_ending(folder.path(name)).finish(result);
    const Scene again = read_scene(folder.path(name));
    EXPECT_EQ(again.time, 0.1) << name;
    for (std::size_t i = 0; i < names.size(); ++i) {
      EXPECT_EQ(again.bodies.at(i).name, names[i]) << name;
      EXPECT_EQ(again.bodies.at(i).position, result.scene.bodies[i].position) << name;
      EXPECT_EQ(again.bodies.at(i).velocity, result.scene.bodies[i].velocity) << name;
    }
  }
  EXPECT_EQ(folder.read("a.csv").find(",="), std::string::npos);
  Output::by_ending(folder.path("a.svg")).finish(result);
  EXPECT_EQ(folder.read("a.svg").find("<script"), std::string::npos);
}

TEST(Output, AppearsWholeOrNotAtAll) {
  const ScratchFolder folder;
  folder.write("frames.csv", "earlier");
  {
    Output output = Output::by_ending(folder.path("frames.csv"));
    output.add_frame(World(example_scene("gas")));
    EXPECT_EQ(folder.read("frames.csv"), "earlier");
  }
  EXPECT_EQ(folder.read("frames.csv"), "earlier");
  EXPECT_EQ(folder.file_count(), 1U);
  EXPECT_TRUE(refuses([&] { Output::by_ending(folder.path("none/a.csv")); }, {"none/a.csv", "cannot be written"}));
  EXPECT_TRUE(refuses([&] { Output::by_ending(folder.path("a.png")); }, {".svg"}));
}

TEST(Output, ReportsAFullDisk) {
  if (!std::filesystem::exists("/dev/full")) GTEST_SKIP() << "this system has no /dev/full";
  EXPECT_THROW(Output::events("/dev/full").finish(resolve(example_scene("cradle"))), Error);
}

std::size_t times_in(const std::string& text, std::string_view word) {
  std::size_t count = 0;
  for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++count;
  return count;
}

std::string written(const Result& result, const std::string& name) {
  const ScratchFolder folder;
  Output::by_ending(folder.path(name)).finish(result);
  return folder.read(name);
}

TEST(Output, GivesFrictionAndRemovalOnlyWhereTheSceneHasThem) {
  Result result = resolve(example_scene("head-on"));
  result.contacts.at(0).friction_impulse = {0, 0.375};
  const auto printed = [&] {
    std::ostringstream out;
    write_json(out, result);
    write_table(out, result);
    return out.str();
  };
  EXPECT_EQ(times_in(printed(), "friction") + times_in(printed(), "removed"), 0U);
  result.scene.friction = 0.5;
  result.scene.bodies[1].removed = true;
  for (const char* words :
       {R"("friction_impulse": [0, 0.375]})", R"("removed": true})", "right (removed)", "friction y"})
    EXPECT_EQ(times_in(printed(), words), 1U) << words;
  for (const char* name : {"a.csv", "a.xyz"}) {
    const Scene again = parse_scene(written(result, name));
    ASSERT_EQ(again.bodies.size(), 1U) << name;
    EXPECT_EQ(again.bodies[0].name, "left");
  }
}

TEST(Output, FramesCarryTheOrientationOfSolidsAndTheSpinOfRoughBalls) {
  Result book = resolve(example_scene("tumbling-book"));
  book.scene.bodies[0].orientation = {0.8, 0, 0.6, 0};
  EXPECT_TRUE(written(book, "a.csv").ends_with(",orientation_z\n0,book,0,0,0,0,0,0,,1,0.1,3,0.1,0.8,0,0.6,0\n"));
  EXPECT_TRUE(written(book, "a.xyz")
                  .ends_with(":orientation:R:4:momenta:R:3:mass:R:1 Time=0 dimension=3\nX 0 0 0 0 0 0 0 1 book 0 0.6 0 "
                             "0.8 0 0 0 1\n"));
  const Scene balls = parse_scene(written(resolve(example_scene("pool-table")), "a.csv"));
  ASSERT_EQ(balls.bodies.size(), 16U);
  EXPECT_EQ(balls.bodies[0].spin, example_scene("pool-table").bodies[0].spin);
  EXPECT_EQ(parse_scene("x,y,radius,friction\n0,0,1,0.25").bodies.at(0).surface.friction, 0.25);
}

TEST(Picture, PaintsABoxOverTheFarEndOfTheSlabThatItStandsOn) {
  const std::string svg = written(resolve(parse_scene(R"({"gravity": [0, 0, -1], "bodies": [
    {"shape": "box", "size": [1, 1, 1], "position": [0, 8, 1], "color": "red"},
    {"shape": "box", "size": [20, 20, 1], "position": [0, 0, 0], "fixed": true, "color": "blue"}]})")),
                                  "a.svg");
  ASSERT_EQ(times_in(svg, R"(fill="red")"), 1U);
  EXPECT_LT(svg.find(R"(fill="blue")"), svg.find(R"(fill="red")"));
}

TEST(Picture, ShowsATableFromAboveWithItsHoles) {
  const std::string svg = written(resolve(example_scene("pool-table")), "a.svg");
  EXPECT_EQ(times_in(svg, R"(fill="#14181d")"), 6U);
  EXPECT_EQ(times_in(svg, R"(class="solid")"), 0U);
  EXPECT_EQ(times_in(svg, "h0M"), 16U) << "each ball has two dots";
}

TEST(Picture, OfEveryExampleHasOnlyFiniteNumbers) {
  const ScratchFolder folder;
  for (const Example& entry : examples()) {
    Output::by_ending(folder.path("a.svg")).finish(resolve(parse_scene(entry.text)));
    const std::string svg = folder.read("a.svg");
    EXPECT_TRUE(svg.starts_with("<svg") && svg.ends_with("</svg>\n")) << entry.name;
    for (const char* word : {"nan,", ",nan", "inf,", "\"inf", "\"nan"})
      EXPECT_EQ(svg.find(word), std::string::npos) << entry.name;
  }
}

} // namespace
} // namespace carom::test
