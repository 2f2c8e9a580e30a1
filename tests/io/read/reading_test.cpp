#include "scene/model.hpp"
#include "support/expect.hpp"

#include <cmath>

namespace carom::test {
namespace {

testing::AssertionResult refused(const std::string& text, const std::vector<std::string>& words) {
  return refuses([&] { resolve(parse_scene(text, "in")); }, words);
}

/// Two balls, the first at the origin with speed 1.5.
void expect_two_balls(const std::string& text) {
  const Scene scene = parse_scene(text);
  ASSERT_EQ(scene.bodies.size(), 2U) << text;
  EXPECT_EQ(scene.bodies[0].name, "a") << text;
  EXPECT_TRUE(has_velocities(resolve(scene), {{0, 0}, {1.5, 0}})) << text;
}

TEST(Numbers, MayBeExpressions) {
  EXPECT_EQ(parse_number(" -(1 + 2*3)/4 - -1"), -0.75);
  EXPECT_EQ(parse_number("SQRT(2) * Pi"), std::sqrt(2.0) * std::acos(-1.0)); // NOLINT(modernize-use-std-numbers)
  EXPECT_EQ(parse_number("+.5e1"), 5);
  for (const char* bad : {"", "1 2", "1/0", "sqrt(-1)", "(1", "nan", "1e999", "2pi", "0x10"}) {
    EXPECT_TRUE(refuses([&] { parse_number(bad); }, {bad}));
  }
  EXPECT_TRUE(refuses([] { parse_number(std::string(5000, '(')); }, {"nested"}));
}

TEST(Json, IsReadAsPeopleWriteIt) {
  const std::string text =
      "// a comment\r\n{\"Bodies\": [{\"name\": \"a\", \"RADIUS\": \"1/2\", \"position\": [0, 0], \"velocity\": "
      "[\"1.5\", 0],},"
      "/* another */ {\"shape\": \"Ball\", \"radius\": 0.5, \"position\": [1, 0], \"mass\": null},],} // the end";
  expect_two_balls(text);
  expect_two_balls("\xEF\xBB\xBF" + text);
  std::string wide = "\xFF\xFE";
  for (const char letter : text) wide += std::string{letter, '\0'};
  expect_two_balls(wide);
}

/// The code units as bytes.
template <class Unit> std::string bytes_of(std::basic_string_view<Unit> units, bool big_endian) {
  std::string bytes;
  for (const Unit unit : units) {
    for (std::size_t i = 0; i < sizeof(Unit); ++i)
      bytes += static_cast<char>(unit >> (8 * (big_endian ? sizeof(Unit) - 1 - i : i)));
  }
  return bytes;
}

TEST(Text, IsUtf8OrWhatItsByteOrderMarkSays) {
  constexpr std::u16string_view utf16 = u"\uFEFFx,y,radius,name\r\n0,0,1,éж🎱";
  constexpr std::u32string_view utf32 = U"\uFEFFx,y,radius,name\r\n0,0,1,éж🎱";
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(parse_scene(bytes_of(utf16, big_endian)).bodies.at(0).name, "éж🎱");
    EXPECT_EQ(parse_scene(bytes_of(utf32, big_endian)).bodies.at(0).name, "éж🎱");
    EXPECT_TRUE(refused(bytes_of(utf16.substr(1), big_endian), {"line 1", "UTF-8"}));
    EXPECT_TRUE(refused(bytes_of(utf16.substr(0, utf16.size() - 1), big_endian), {"line 2", "UTF-8"}));
  }
  // In Windows-1252, in Windows-1251, and cut short.
  for (const std::string name : {"caf\xE9", "\xF8\xE0\xF0", "\xC3"})
    EXPECT_TRUE(refused("x,y,radius,name\n0,0,1," + name, {"in, line 2", "Save it", "UTF-8"}));
  EXPECT_TRUE(refused("\xEF\xBB\xBF", {"empty"}));
  EXPECT_EQ(parse_scene("1\nradius=1 Properties=name:S:1:pos:R:3\n50%E9 0 0 0").bodies.at(0).name, "50%E9");
}

TEST(Json, FaultsNameTheLineTheBodyAndTheRemedy) {
  EXPECT_TRUE(refused("{\"bodies\": [\n{\"name\": \"cue\",\n\"velocty\": [1, 0]}]}",
                      {"in, line 3", "\"cue\"", "Did you mean \"velocity\""}));
  EXPECT_TRUE(refused(R"({"bodies": [{"radius": 1, "Radius": 2}]})", {"\"radius\" appears twice"}));
  EXPECT_TRUE(refused("{\"bodies\": [\n{\"radius\": 1} {}]}", {"line 2", "comma"}));
  EXPECT_TRUE(refused("{\"bodies\": [", {"line 1", "ends before"}));
  EXPECT_TRUE(refused(R"({"bodies": [{"size": [1, 1]}]})", {R"("shape": "box")"}));
  EXPECT_TRUE(refused(R"({"bodies": [{"radius": 1, "position": [0, 0], "velocity": [1, 2, 3]}]})", {"velocity", "2D"}));
  EXPECT_TRUE(refused(
      R"({"bodies": [{"name": "ball", "radius": 1}], "joints": [{"type": "pin", "bodies": ["bal"], "point": [0, 0]}]})",
      {"joint 0", "Did you mean \"ball\""}));
  EXPECT_TRUE(refused(R"({"version": 2, "novelty": 1})", {"version", "newer"}));
  EXPECT_TRUE(refused(std::string(100'000, '['), {"nested"}));
  EXPECT_TRUE(refused(" \n", {"empty"}));
  EXPECT_TRUE(refused(std::string("PK\3\4\0\0", 6), {"not a text file"}));
}

TEST(Json, WhatIsNotBuiltIsRefusedNotIgnored) {
  EXPECT_TRUE(refused(R"({"friction": "much"})", {"friction"}));
  EXPECT_TRUE(refused(R"({"bodies": [{"shape": "hull"}]})", {"vertices"}));
}

TEST(Values, ThatMakeNoSenseAreRefused) {
  const auto body = [](const std::string& keys) { return R"({"bodies": [{"name": "b", )" + keys + "}]}"; };
  EXPECT_TRUE(refused(body(R"("radius": 0)"), {"\"b\"", "radius", "positive"}));
  EXPECT_TRUE(refused(body(R"("radius": 1, "mass": -1)"), {"mass", "positive"}));
  EXPECT_TRUE(refused(body(R"("radius": 1, "restitution": 1.1)"), {"restitution"}));
  EXPECT_TRUE(refused(body(R"("radius": 1, "position": [1e80, 0])"), {"position", "units"}));
  EXPECT_TRUE(refused(body(R"("shape": "plane", "normal": [0, 0])"), {"normal"}));
  EXPECT_TRUE(refused(body(R"("shape": "polygon", "vertices": [[0, 0], [1, 1], [1, 0], [0, 1]])"), {"crossing"}));
  EXPECT_TRUE(refused(body(R"("shape": "polygon", "vertices": [[0, 0], [1, 1], [2, 2]])"), {"area"}));
  EXPECT_TRUE(refused(R"({"bodies": [{"name": "1", "radius": 1}, {"radius": 1}]})", {"both have the name"}));
  EXPECT_TRUE(refused(R"({"gas": {"count": 1e12, "packing": 0.1}})", {"count", "limit"}));
  EXPECT_TRUE(refused("{}", {"no bodies"}));
}

TEST(Csv, IsReadAsSpreadsheetsSaveIt) {
  expect_two_balls("name,x,y,vx,vy,radius\na,0,0,1.5,0,0.5\nb,1,0,,,0.5");
  expect_two_balls("\xEF\xBB\xBFMy balls;;\r\n\r\nDiameter;Name;X;Y;VX\r\n1;a;0;0;1,5\r\n;;;;\r\n1;\"b;c\";1;0;\r\n");
  expect_two_balls("name\tx\ty\tvx\tradius\ra\t0\t0\t1,500\t0,5\rb\t1\t0\t0\t0,5\r");
  expect_two_balls("time,name,x,y,vx,radius\n0,a,9,9,9,9\n1,a,0,0,1.5,0.5\n1,b,1,0,0,0.5\n");
  EXPECT_EQ(parse_scene("x;y;z;radius\n1.234,5;0;0;1").bodies.at(0).position.x, 1234.5);
}

TEST(Csv, IsRefusedWhereItIsAmbiguous) {
  EXPECT_TRUE(refused("x,y,radius\n\"1,234\",0,1", {"line 2", "1,234", "thousands"}));
  EXPECT_TRUE(refused("x,y,radius\n0,0,0,5", {"line 2", "no heading"}));
  EXPECT_TRUE(refused("x,y,radius\n(0.5),0,1", {"line 2", "negative"}));
  EXPECT_TRUE(refused("x,y,raduis\n0,0,1", {"line 1", "Did you mean \"radius\""}));
  EXPECT_TRUE(refused("x,y,radius\n0,zero,1", {"line 2", "zero"}));
  EXPECT_TRUE(refused("x,y,radius,name\n0,0,1,\"a\n", {"quote"}));
}

TEST(Xyz, GivesItsLastFrameWithItsCell) {
  const std::string head =
      R"(Lattice="9 0 0 0 8 0 0 0 7" Properties=species:S:1:pos:R:3:momenta:R:3:masses:R:1:radius:R:1 pbc="T F T" Time=)";
  const Scene scene =
      parse_scene("1\n" + head + "0\nAr 1 1 1 0 0 0 1 1\n1\n" + head + "2.5\nAr 1 2 3 6 0 -3 3 0.5\n\n");
  EXPECT_EQ(scene.time, 2.5);
  EXPECT_EQ(scene.bodies.at(0).velocity, (Vector{2, 0, -1}));
  EXPECT_EQ(scene.domain.value_or(Domain{}).max, (Vector{9, 8, 7}));
  EXPECT_EQ(scene.domain.value_or(Domain{}).periodic, (std::array{true, false, true}));
  EXPECT_TRUE(refused("2\n" + head + "0\nAr 1 1 1 0 0 0 1 1\n", {"line 4", "ends inside"}));
  EXPECT_TRUE(refused("1\nplain\nAr 0 0 0\n", {"radius"}));
}

TEST(DataFile, MayLieOnlyInOrBelowTheScenesFolder) {
  const ScratchFolder folder;
  folder.write("scenes/data/balls.csv", "x,y,z,radius\n1,2,3,4");
  folder.write("secret.csv", "x,y,radius\n0,0,1");
  EXPECT_EQ(read_scene(folder.write("scenes/a.json", R"({"bodies": "data/balls.csv"})")).dimension, 3);
  EXPECT_TRUE(
      refuses([&] { read_scene(folder.write("scenes/b.json", R"({"bodies": "../secret.csv"})")); }, {"outside"}));
  EXPECT_TRUE(refuses([&] { read_scene(folder.write("scenes/c.json", R"({"bodies": "none.csv"})")); },
                      {"none.csv", "cannot be read"}));
}

TEST(Examples, AllResolveUnderEveryLawThatTakesThem) {
  for (const Example& entry : examples()) {
    for (const LawInfo& info : laws()) {
      const Scene scene = example_scene(entry.name, info.law);
      if (detail::has_friction(scene) && !info.takes_friction) continue;
      const Result result = resolve(scene);
      EXPECT_FALSE(result.scene.title.empty() || result.scene.description.empty()) << entry.name;
      EXPECT_LE(result.after.energy, result.before.energy + std::abs(result.before.energy) * 1e-12)
          << entry.name << ' ' << info.name;
    }
  }
}

} // namespace
} // namespace carom::test
