#include "support/expect.hpp"

namespace carom::test {
namespace {

/// Two balls that touch across the side of a periodic cell of 10, if `settings` gives one.
std::string atoms_with(const std::string& settings, const std::string& speed = "2.5") {
  return "2\n" + settings + " Properties=species:S:1:pos:R:3:velo:R:3:radius:R:1\nAr 9.5 1 1 " + speed +
         " 0 0 0.5\nAr 0.5 1 1 0 0 0 0.5\n";
}

testing::AssertionResult meet_across_the_side(const std::string& text) {
  return has_velocities(resolve(parse_scene(text)), {{0, 0, 0}, {2.5, 0, 0}}) << text;
}

testing::AssertionResult atoms_refused(const std::string& text, const std::vector<std::string>& words) {
  return refuses([&] { parse_scene(text); }, words);
}

TEST(XyzSettings, FollowTheGrammar) {
  for (const char* settings : {
           "Lattice=[[10, 0, 0], [0, 10, 0], [0, 0, 10]] pbc=[T, T, T]",
           "Lattice = [10,0,0,0,10,0,0,0,10] pbc = [ true , False , FALSE ]",
           "Lattice={10 0 0 0 10 0 0 0 10} pbc={T T T}",
           "Lattice='10 0 0 0 10 0 0 0 10' pbc='T T T'",
           "lattice=[1d1, 1.0D+1, +10.] pbc=T",
           R"("Lattice"="10 0 0 0 10 0 0 0 10")",
           R"(Lattice="-10 0 0 0 10 0 0 0 10" Origin="10 0 0")",
           R"(a="x"Lattice="10 10 10")",
           R"("a pbc"=F b="\" pbc=F \\" c=["] pbc=F", "d"] e={f pbc=F} g=h\ i Lattice="10 10 10")",
           R"(empty= Lattice="10 10 10")",
           R"(path=C:\runs\ Lattice="10 10 10")",
           R"(Bob's [first 'try size=3" "open Lattice="10 10 10")",
       })
    EXPECT_TRUE(meet_across_the_side(atoms_with(settings)));
  EXPECT_TRUE(atoms_refused(atoms_with(R"(Lattice="10 0 0 0 10 0 0 0 10)"), {"line 2"}));
  EXPECT_TRUE(atoms_refused(atoms_with("Lattice=[10, 10, 10] Lattice=[9, 9, 9]"), {"Lattice", "twice"}));
  EXPECT_TRUE(atoms_refused(atoms_with("Lattice=[10, 10, 10] pbc=[T, maybe, T]"), {"pbc", "maybe"}));
}

TEST(XyzNumbers, MayHaveFortransExponent) {
  for (const char* speed : {"2.5D0", "25d-1", "+.25E+01"})
    EXPECT_TRUE(meet_across_the_side(atoms_with("Lattice=[10, 10, 10]", speed)));
  EXPECT_TRUE(atoms_refused(atoms_with("", "0.25-100"), {"line 3", "0.25-100"}));
}

TEST(XyzSettings, OnlyANumberSetsTheClock) {
  for (const char* time : {"time=2024-01-05", "Time=1/5/2024", R"(time="2024-01-05 10:00")", "time=12:30", "time=now"})
    EXPECT_EQ(parse_scene(atoms_with(time)).time, 0) << time;
  for (const char* time : {"time=2024-01-05 Time=2.5", "i = 5, time = 2.500, E = -3", R"("Time"="25d-1")"})
    EXPECT_EQ(parse_scene(atoms_with(time)).time, 2.5) << time;
}

TEST(XyzColumns, ThoseOfAPlainFileEndAtTheFourth) {
  EXPECT_EQ(parse_scene("2\nradius=0.5\nAr 1 1 1 0.3\nAr 2 3 4 x y\n").bodies.at(1).position, (Vector{2, 3, 4}));
  EXPECT_TRUE(atoms_refused("1\nradius=1\nAr 1 1\n", {"line 3", "x, y and z"}));
  EXPECT_TRUE(atoms_refused("1\nradius=1 Properties=species:S:1:pos:R:3\nAr 1 1 1 0.3\n", {"line 3", "5 columns"}));
}

TEST(XyzColumns, AnAtomicNumberGivesTheMass) {
  const Body helium =
      parse_scene("1\nradius=1 Properties=Z:I:1:pos:R:3:momenta:R:3\n2 0 0 0 4.002602 0 0").bodies.at(0);
  EXPECT_EQ(helium.mass, 4.002602);
  EXPECT_EQ(helium.velocity.x, 1);
}

TEST(XyzColumns, AMassThatOneProgramChangedIsNotPassedOver) {
  EXPECT_TRUE(atoms_refused("1\nradius=1 Properties=pos:R:3:velo:R:3:masses:R:1:mass:R:1\n0 0 0 0 0 0 1 2\n",
                            {"mass and masses disagree"}));
}

TEST(XyzCell, HasWallsOnlyIfItHoldsTheBalls) {
  EXPECT_EQ(parse_scene(atoms_with("Lattice=[10, 2, 2] pbc=F")).domain.value_or(Domain{}).max, (Vector{10, 2, 2}));
  for (const char* cell : {"[9, 2, 2]", "[0, 0, 0]", "[[20, 0, 0], [5, 20, 0], [0, 0, 20]]"}) {
    const Scene scene = parse_scene(atoms_with(std::string("pbc=F Lattice=") + cell));
    EXPECT_FALSE(scene.domain) << cell;
    EXPECT_EQ(scene.dimension, 3) << cell;
  }
  // Soft balls press into the walls of Carom's own frames.
  EXPECT_TRUE(parse_scene(atoms_with("Lattice=[9.9, 2, 2] Origin=[0, 0, 0] pbc=F dimension=3")).domain);
}

TEST(XyzCell, ASlabOrAWireIsOpenWhereItIsNotPeriodic) {
  for (const char* cell : {"[10, 10, 0] pbc=[T, T, F]", "[10, 10, 0]", "[10, 10, 1.2] pbc=[T, T, F]", "[10, 0, 0]"}) {
    Scene scene = parse_scene(atoms_with(std::string("Lattice=") + cell));
    EXPECT_TRUE(has_velocities(resolve(scene), {{0, 0, 0}, {2.5, 0, 0}})) << cell;
    scene.bodies[0].velocity = {0, 0, -1};
    EXPECT_TRUE(near(run(scene, 1000).scene.bodies[0].position, {9.5, 1, -999}, 1e-9)) << cell;
  }
}

TEST(XyzNotes, NameWhatWasPassedOver) {
  const auto note_of = [](const std::string& text) { return resolve(parse_scene(text)).notes.at(0).text; };
  EXPECT_TRUE(note_of(atoms_with("time=2024-01-05")).starts_with("The time \"2024-01-05\" was passed over"));
  EXPECT_TRUE(note_of(atoms_with("Lattice=[1, 1, 1] pbc=F")).starts_with("The cell was passed over"));
  EXPECT_TRUE(note_of(atoms_with("Lattice=[10, 10, 0]")).ends_with("The walls stand 1e8 from the origin."));
  EXPECT_TRUE(note_of("1\nradius=1\nAr 0 0 0 7").starts_with("Columns after the fourth"));
  EXPECT_EQ(parse_scene(atoms_with("Lattice=[10, 10, 10]")).passed_over, "");
}

TEST(XyzCell, AFlatFrameStaysFlatWithoutItsDimension) {
  const auto frame = [](const std::string& cell, const std::string& vz = "0.0") {
    return parse_scene("1\nLattice=" + cell + " Properties=pos:R:3:velo:R:3:radius:R:1\n1 2 0.0 1 0 " + vz + " 0.25");
  };
  for (const char* cell : {"[5, 6, 1] pbc=[T, T, F]", "[5, 6, 1] pbc=F", "[5, 6, 0]"}) {
    EXPECT_EQ(frame(cell).dimension, 2) << cell;
    EXPECT_EQ(frame(cell).domain.value_or(Domain{}).max, (Vector{5, 6})) << cell;
    EXPECT_EQ(frame(cell, "1").dimension, 3) << cell;
  }
  EXPECT_EQ(frame("[5, 6, 7] pbc=[T, T, F]").dimension, 3);
  EXPECT_EQ(parse_scene("1\nProperties=id:I:1:pos:R:2:velo:R:2:radius:R:1\n1 1 2 3 4 0.5").dimension, 2);
}

} // namespace
} // namespace carom::test
