#include "support/expect.hpp"

namespace carom::test {
namespace {

testing::AssertionResult table_refused(const std::string& text, const std::vector<std::string>& words) {
  return refuses([&] { parse_scene(text, "in.csv"); }, words);
}

/// The table must hold a ball at the origin with speed 1.5, which touches an equal one at rest.
Scene table_of_a_pair(const std::string& text) {
  const Scene scene = parse_scene(text, "in.csv");
  EXPECT_EQ(scene.bodies.size(), 2U) << text;
  EXPECT_EQ(scene.bodies.at(1).shape.radius, 0.5) << text;
  EXPECT_TRUE(has_velocities(resolve(scene), {{0, 0}, {1.5, 0}})) << text;
  return scene;
}

TEST(CsvFrames, TheLastIsAllRowsOfTheLatestTime) {
  for (const char* text : {
           "time,name,x,y,vx,r\n0,a,9,9,9,9\n10,a,0,0,1.5,0.5\n0,b,7,7,7,7\n10,b,1,0,0,0.5\n",
           "time,name,x,y,vx,r\n10,a,0,0,1.5,0.5\n10,b,1,0,0,0.5\n9,a,9,9,9,9\n9,b,7,7,7,7\n",
           "time,name,x,y,vx,r\n10,a,0,0,1.5,0.5\n1.0e1,b,1,0,0,0.5\n",
           "time;name;x;y;vx;r\n10,0;a;0;0;1,5;0,5\n10;b;1;0;0;0,5\n",
           "time,name,x,y,vx,r\n-1,a,9,9,9,9\n,b,7,7,7,7\n10,a,0,0,1.5,0.5\n,b,1,0,0,0.5\n",
           "time,name,x,y,vx,r\n10,a,0,0,1.5,0.5\n9.999999999999998,b,1,0,0,0.5\n",
           "time,name,x,y,vx,r\n10,a,0,0,9,0.5\n10,b,1,0,9,0.5\n10,a,0,0,1.5,0.5\n10,b,1,0,0,0.5\n",
       })
    EXPECT_EQ(table_of_a_pair(text).time, 10) << text;
  EXPECT_EQ(table_of_a_pair("frame,x,y,vx,r\n3,0,0,1.5,0.5\n2,9,9,9,9\n3,1,0,0,0.5\n").time, 0);
  EXPECT_TRUE(table_refused("time,x,y,r\nnoon,0,0,1\n1,0,0,1\n", {"line 2", "time", "noon"}));
  EXPECT_TRUE(refuses([] { resolve(parse_scene("time,name,x,y,r\n1,a,0,0,1\n1,b,3,0,1\n1,a,6,0,1\n")); }, {"name"}));
}

TEST(CsvCells, ADateIsNoDivisionOrSubtraction) {
  for (const std::string date : {"1/5/2026", "1/5/26", "2026-01-05", "2026/1/5", "05-01-2026", "1-5", "01/05", "5/2026",
                                 "1/5/2026 0:00", "2026-01-05T10:00:00"}) {
    EXPECT_TRUE(table_refused("x;y;vx;radius\n0;0;" + date + ";0,5\n", {"line 2", "vx", date, "date"}));
    EXPECT_TRUE(table_refused("time;x;y;radius\n" + date + ";0;0;0,5\n", {"line 2", "time", date, "date"}));
  }
  for (const std::string date : {"1.5.2026", "5-Jan", "Jan-26", "01. Mai"})
    EXPECT_TRUE(table_refused("x;y;vx;radius\n0;0;" + date + ";0,5\n", {"line 2", "vx", date}));
  table_of_a_pair("x,y,vx,radius,made\n0,0,3/2,1/2,1/5/2026\n1,-0,0e-5,1000/2000,2026-01-05\n");
}

TEST(CsvHeader, MayBeNumPysComment) {
  for (const char* text : {
           "# x,y,vx,radius\n0,0,1.5,0.5\n1,0,0,0.5\n",
           "#x,y,vx,radius\n0,0,1.5,0.5\n1,0,0,0.5\n",
           "# x y vx radius\n0 0 1.5 0.5\n1 0 0 0.5\n# 2 balls\n",
           "#\tx\ty\tvx\tradius\n0\t0\t1.5\t0.5\n1\t0\t0\t0.5\n",
           "# x, y, vx, radius\n0 0 1.5 0.5\n1 0 0 0.5\n",
           "# x y vx radius\n0,0,1.5,0.5\n1,0,0,0.5\n",
           "# x, y, in metres, 2 balls\n# id,x,y,vx,radius\n7,0,0,1.5,0.5\n# 8,9,9,9,9\n9,1,0,0,0.5\n",
           "# x,y,z,vx,vy,vz,radius\nx,y,vx,radius\n0,0,1.5,0.5\n1,0,0,0.5\n",
           "x y vx radius\n0 0 1.5 0.5\n# the \"red one\n1 0 0 0.5\n",
           "#,x,y,vx,radius\n1,0,0,1.5,0.5\n2,1,0,0,0.5\n",
           "Places x y and speeds\n  x \t y  vx r \n  0\t0 1.5 0.5\n  1 0\t0   0.5 \n",
       })
    table_of_a_pair(text);
  EXPECT_TRUE(table_refused("x,y,radius\n0,0,1\n#N/A,3,1\n", {"line 3", "#N/A"}));
  EXPECT_TRUE(table_refused("ITEM: ATOMS id x y radius vx vy\n1 0 0 0.5 1 1\n", {"line 2", "headings"}));
}

TEST(CsvHeader, FurtherColumnsArePassedOver) {
  for (const char* text : {
           "id,type,x,y,vx,r\n1,1,0,0,1.5,0.5\n2,1,1,0,0,0.5\n",
           ",,x,y,vx,R\nA,0,0,0,1.5,0.5\nA,1,1,0,0,0.5\n",
           "Unnamed: 0,index,x,y,vx,fx,fy,ax,ix,q,radius\n0,0,0,0,1.5,9,9,9,9,9,0.5\n1,1,1,0,0,9,9,9,9,9,0.5\n",
           "x,y,r,x0,vx,v,diameter,direction,material_id\n0,0,9,9,1.5,9,1,9,\"a, b\"\n1,0,9,9,0,9,1,9,\n",
       })
    table_of_a_pair(text);
  EXPECT_TRUE(table_refused("x,y,r,g,b\n0,0,1,1,1\n", {"\"radius\" is missing"}));
  EXPECT_TRUE(table_refused("x,y,radius,shape\n0,0,1,box\n", {"radius"}));
}

TEST(CsvNotes, NameWhatWasPassedOver) {
  const Scene scene =
      table_of_a_pair(",id,time,name,x,y,vx,r\n0,7,0,c,9,9,9,1\n1,8,1,a,0,0,1.5,0.5\n2,9,1,b,1,0,0,0.5\n");
  for (const Result& result : {resolve(scene), run(scene, 2), resolve(parse_scene(file_of(scene)))}) {
    ASSERT_EQ(result.notes.size(), 1U);
    EXPECT_EQ(result.notes[0].code, "passed-over");
    EXPECT_EQ(result.notes[0].text, "Columns of the table were passed over: 1 (no heading) and \"id\". "
                                    "Balls with no row at the last time, 1, were passed over: \"c\".");
    EXPECT_EQ(result.scene.passed_over, "");
  }
  const Comparison later = compare(parse_scene("id,x,y,vx,r\n1,0,0,1,0.5\n2,3,0,0,0.5\n"));
  EXPECT_TRUE(has_note(later.outcomes.at(0).result.notes, "passed-over"));
  EXPECT_TRUE(parse_scene("time,x,y,r\n0,0,0,1\n0,3,0,1\n1,0,0,1\n").passed_over.ends_with("1 in all."));
  EXPECT_EQ(parse_scene("time,x,y,r\n0,0,0,1\n1,0,0,1\n").passed_over, "");
}

TEST(CsvHeader, ANearMissIsRefused) {
  const std::vector<std::pair<std::string, std::string>> misses{{"mas", "mass"},
                                                                {"msas", "mass"},
                                                                {"Mass (kg)", "mass"},
                                                                {"ball_mass", "mass"},
                                                                {"m", "mass"},
                                                                {"masses", "mass"},
                                                                {"vxx", "vx"},
                                                                {"vel_x", "vx"},
                                                                {"xv", "vx"},
                                                                {"Velocity.Y", "vy"},
                                                                {"vy [m/s]", "vy"},
                                                                {"pos_z", "z"},
                                                                {"zz", "z"},
                                                                {"velocity_z", "vz"},
                                                                {"tiem", "time"},
                                                                {"t", "time"},
                                                                {"colour", "color"},
                                                                {"omega", "spin"},
                                                                {"fricton", "friction"},
                                                                {"nmae", "name"},
                                                                {"restituton", "restitution"}};
  for (const auto& [heading, meant] : misses)
    EXPECT_TRUE(table_refused("x,y,radius," + heading + "\n0,0,1,1\n", {heading, "Did you mean \"" + meant + '"'}));
}

TEST(CsvRows, TotalsAndFootnotesAreNoBalls) {
  const std::string table = "name,x,y,radius\na,1,0,0.5\nb,3,0,0.25\n";
  EXPECT_TRUE(table_refused(table + "Total,4,0,0.75\n", {"line 4", "totals"}));
  EXPECT_TRUE(table_refused(table + "From the lab\n", {"line 4", "From the lab", "no ball"}));
  EXPECT_EQ(parse_scene(table + "total,9,0,1\n").bodies.size(), 3U);
}

} // namespace
} // namespace carom::test
