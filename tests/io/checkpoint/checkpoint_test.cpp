#include "dynamics/stable_form.hpp"
#include "numeric/vector_math.hpp"
#include "storage/record.hpp"
#include "support/checkpoints.hpp"
#include "support/random_machines.hpp"
#include "support/rough_worlds.hpp"
#include "support/sections.hpp"

namespace carom::test {
namespace {

/// Runs the scene twice: unbroken, and through a checkpoint at each cut. Some cuts fall between simultaneous impacts.
/// `edit` is done to both at each cut.
testing::AssertionResult resumes_exactly(const Scene& scene, double until, int cuts,
                                         const std::function<void(World&, int)>& edit = {}) {
  const ScratchFolder folder;
  const auto play = [&](bool broken) {
    std::ostringstream log;
    log << std::hexfloat;
    Random random(7);
    World world(scene);
    for (int cut = 0; cut <= cuts; ++cut) {
      if (edit) edit(world, cut);
      if (cut == 2) world.restart_averages();
      if (broken) {
        write_checkpoint(folder.path("a"), world);
        world = read_checkpoint(folder.path("a")).world;
      }
      world.on_collision([&](double time, const ContactResult& contact) {
        log << time << ' ' << contact.a << ' ' << contact.b << ' ' << contact.impulse << '\n';
      });
      const double time = std::max(world.time(), until * (cut + random.uniform()) / (cuts + 1));
      world.advance_to(time, cut % 3 == 1 ? world.collisions() + 1 : World::no_limit);
    }
    return log.str() + account_of(world);
  };
  if (play(true) == play(false)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the resumed run differs, from\n" << account_of(World(scene));
}

TEST(Checkpoint, ResumesRandomRigidWorldsExactly) {
  for (std::uint64_t seed = 0; seed < seeds(12); ++seed) {
    ASSERT_TRUE(resumes_exactly(random_world(seed), 2, 8));
    ASSERT_TRUE(resumes_exactly(roughened(random_world(seed), seed), 2, 8));
  }
}

TEST(Checkpoint, ResumesRandomWorldsInSpaceExactly) {
  for (std::uint64_t seed = 0; seed < seeds(6); ++seed) {
    const Scene scene = random_world_3d(seed);
    ASSERT_TRUE(resumes_exactly(seed % 2 == 0 ? scene : roughened(scene, seed), 1, 8));
  }
}

TEST(Checkpoint, ResumesRandomMachinesExactly) {
  for (std::uint64_t seed = 0; seed < seeds(20); ++seed)
    ASSERT_TRUE(resumes_exactly(random_machine(seed), 0.7, 6)) << seed;
}

TEST(Checkpoint, ResumesSoftContactsCrowdsJointsAndPocketsExactly) {
  for (const char* name : {"soft-one-hits-two", "soft-one-hits-two-with-a-gap"})
    EXPECT_TRUE(resumes_exactly(example_scene(name, Law::hertz), 4, 12));
  ASSERT_TRUE(has_note(run(example_scene("pile"), 2.5).notes, "crowd"));
  for (const char* name : {"pile", "linkage", "wrecking-ball", "thrown-die"})
    EXPECT_TRUE(resumes_exactly(example_scene(name), 3, 12));
  Scene table = example_scene("break-on-a-table");
  table.bodies.push_back({.shape = Shape::ball(1), .position = {-8, 3}, .fixed = true, .pocket = true});
  ASSERT_TRUE(has_note(run(table, 30).notes, "pocket"));
  EXPECT_TRUE(resumes_exactly(table, 30, 12));
}

TEST(Checkpoint, ResumesPushesAndEditsExactly) {
  const auto edit = [](World& world, int cut) {
    if (cut == 0) world.set_force(0, {0.3, 0.1}, {0, 0, 0.01});
    if (cut == 3) world.set_force(0, {}); // and yet it stays with the rigid engine
    if (cut == 4) world.set_velocity(1, {2, 1});
    if (cut == 5) world.set_force(1, {0, 0.2});
    if (cut == 6) world.add_body(ball({50, 50}, {1, 0}));
    if (cut == 8) world.remove_body(0);
  };
  EXPECT_TRUE(resumes_exactly(example_scene("cradle"), 5, 10, edit));
}

TEST(Checkpoint, ResumesBallsExactly) {
  for (const char* name : {"gas", "gas-3d", "cooling-gas", "obstacles", "break-on-a-table", "collapse"})
    EXPECT_TRUE(resumes_exactly(example_scene(name), 3, 8));
  EXPECT_TRUE(resumes_exactly({.gas = Gas{100, 0.4}, .thermostat = Thermostat{2, 0.5}}, 100, 8));
  const Gas mixture{
      .count = 60, .packing = 0.5, .mixture = {{.share = 9}, {.radius = 2, .mass = 5}}, .polydispersity = 0.1};
  EXPECT_TRUE(resumes_exactly({.gas = mixture}, 30, 8));
  EXPECT_TRUE(resumes_exactly({.restitution = 0.5, .gas = Gas{400, 0.05}}, 4000, 8)); // in cells, until it clusters
  EXPECT_TRUE(resumes_exactly({.restitution = 0.3, .gas = Gas{100, 0.4}, .contact_time = 1e-3}, 50, 8));
  EXPECT_TRUE(resumes_exactly({.restitution = 0.1, .gas = Gas{.count = 50, .packing = 0.5, .periodic = false}}, 20, 8));
}

TEST(Checkpoint, CarriesAttachmentsAndLeavesNoOtherFile) {
  const ScratchFolder folder;
  const Attachments attachments{{"", "nameless"}, {"empty", ""}, {"scene", std::string(200'000, '\0')}};
  write_checkpoint(folder.path("a"), World(example_scene("linkage")), attachments);
  const Checkpoint checkpoint = read_checkpoint(folder.path("a"));
  EXPECT_TRUE(checkpoint.attachments == attachments);
  EXPECT_TRUE(checkpoint.exact);
  EXPECT_EQ(folder.file_count(), 1U);
  EXPECT_TRUE(is_checkpoint(folder.path("a")));
  EXPECT_FALSE(is_checkpoint(folder.write("b", example("cradle").text)));
}

TEST(Checkpoint, GoesOnFromThePresentStateIfTheLayoutIsUnknown) {
  const ScratchFolder folder;
  for (const char* name : {"linkage", "thrown-die", "pool-table", "gas", "gas-3d", "obstacles"}) {
    World world(example_scene(name));
    if (!detail::is_zero(world.summary().scene.gravity)) world.set_force(0, {0.01, 0});
    world.advance_to(0.7);
    write_checkpoint(folder.path("a"), world, {{"note", "kept"}});
    copy_with_other_layout(folder.path("a"), folder.path("b"));
    Checkpoint again = read_checkpoint(folder.path("b"));
    EXPECT_FALSE(again.exact);
    EXPECT_EQ(again.attachments["note"], "kept");
    EXPECT_TRUE(has_note(again.world.result().notes, "checkpoint"));
    EXPECT_EQ(again.world.collisions(), world.collisions());
    EXPECT_EQ(again.world.result().before.energy, world.result().before.energy);
    EXPECT_EQ(again.world.state(0).velocity, world.state(0).velocity);
    world.advance_to(0.8);
    again.world.advance_to(0.8);
    for (std::size_t body = 0; body < world.body_count(); ++body)
      EXPECT_TRUE(near(again.world.state(body).position, world.state(body).position, 1e-7)) << name;
  }
}

TEST(Checkpoint, RefusesEveryCutAndEveryFlippedByteByName) {
  const ScratchFolder folder;
  write_checkpoint(folder.path("a"), World({.gravity = {0, -1}, .bodies = {ball({})}}), {{"note", "text"}});
  const std::string sound = folder.read("a");
  const auto is_refused = [&](const std::string& bytes, const std::string& cause) {
    std::filesystem::remove(folder.path("bad")); // overwriting would wait for the disk
    return refuses([&] { read_checkpoint(folder.write("bad", bytes)); }, {folder.path("bad"), cause});
  };
  // The head and the directory byte by byte, and the sections in strides.
  for (std::size_t at = 0; at < sound.size(); at += at < 40 || at + 240 > sound.size() ? 1 : 37) {
    ASSERT_TRUE(is_refused(sound.substr(0, at), at == 0 ? "empty" : "cut short")) << at;
    std::string altered = sound;
    altered[at] = static_cast<char>(altered[at] ^ (1 << at % 8));
    ASSERT_TRUE(is_refused(altered, "damaged")) << at;
    ASSERT_TRUE(is_refused(std::string(sound).erase(at, 1), "damaged")) << at;
    ASSERT_TRUE(is_refused(std::string(sound).insert(at, "\r"), "damaged")) << at;
  }
  EXPECT_TRUE(is_refused(sound + sound, "damaged"));
  EXPECT_TRUE(is_refused(std::string(example("cradle").text), "not a Carom checkpoint"));
  EXPECT_TRUE(refuses([&] { read_checkpoint(folder.path("none")); }, {"none: cannot be read"}));
  copy_with_other_layout(folder.path("a"), folder.path("b"), detail::checkpoint_format + 1);
  EXPECT_TRUE(is_refused(folder.read("b"), "Use a newer Carom"));
}

template <std::size_t Count> struct GrowingType {
  std::array<int, 3> fields{7, 8, 9};

  void persist(detail::Archive& archive) {
    if (Count == 2) detail::Record{archive}(fields[0], fields[1]);
    if (Count == 3) detail::Record{archive}(fields[0], fields[1], fields[2]);
  }
};

TEST(Checkpoint, RefusesASceneThatNoReleaseCouldHaveWritten) {
  const auto refuses_forged = [&](const Scene& scene, const std::string& cause) {
    const std::string forged = with_sections_changed(checkpoint_bytes(World({.bodies = {ball({0, 0})}})),
                                                     [&](const std::string& name, std::string& bytes) {
                                                       if (name == "scene") bytes = detail::to_bytes(scene);
                                                     });
    return refuses([&] { parse_checkpoint(forged); }, {cause});
  };
  // NOLINTBEGIN(clang-analyzer-optin.core.EnumCastOutOfRange): as a later release might
  Body unknown;
  unknown.shape.kind = ShapeKind{99};
  EXPECT_TRUE(refuses_forged({.bodies = {unknown}}, "\"shape\" is number 99"));
  EXPECT_TRUE(refuses_forged({.bodies = {ball({0, 0})}, .joints = {{.kind = JointKind{99}}}}, "\"type\" is number 99"));
  // NOLINTEND(clang-analyzer-optin.core.EnumCastOutOfRange)
  Shape nest = Shape::ball(1);
  for (int depth = 0; depth < 300; ++depth) nest = Shape::compound({{.shape = nest}});
  EXPECT_TRUE(refuses_forged({.bodies = {{.shape = nest}}}, "nested too deep"));
}

TEST(Checkpoint, ARecordMayGainFieldsInALaterRelease) {
  GrowingType<3> later;
  detail::from_bytes(detail::to_bytes(GrowingType<2>{{1, 2, 3}}), later);
  EXPECT_EQ(later.fields, (std::array{1, 2, 9}));
  GrowingType<2> earlier;
  EXPECT_TRUE(refuses([&] { detail::from_bytes(detail::to_bytes(later), earlier); }, {"newer Carom"}));
}

class LastFirst : public CustomLaw {
public:
  std::string_view name() const override { return "last-first"; }
  void resolve(ImpactInProgress& impact) const override {
    while (!impact.approaching().empty()) impact.newton_step({impact.approaching().back()});
  }
};

TEST(Checkpoint, NeedsItsCustomLawAgain) {
  const ScratchFolder folder;
  const LastFirst law;
  Scene scene = example_scene("hanging-cradle");
  write_checkpoint(folder.path("plain"), World(scene));
  EXPECT_TRUE(refuses([&] { read_checkpoint(folder.path("plain"), &law); }, {"no custom law"}));
  scene.options.custom_law = &law;
  World world(scene);
  write_checkpoint(folder.path("a"), world);
  EXPECT_TRUE(refuses([&] { read_checkpoint(folder.path("a")); }, {"last-first", "read_checkpoint"}));
  World again = read_checkpoint(folder.path("a"), &law).world;
  world.advance_to(2);
  again.advance_to(2);
  EXPECT_GT(world.collisions(), 0U);
  EXPECT_EQ(account_of(again), account_of(world));
}

TEST(Checkpoint, IsRefusedToAListenerWithTheEarlierFileUntouched) {
  const ScratchFolder folder;
  World world(example_scene("hanging-cradle"));
  const std::string file = folder.write("a", "earlier");
  world.on_collision([&](double, const ContactResult&) { write_checkpoint(file, world); });
  EXPECT_TRUE(refuses([&] { world.advance_to(2); }, {"listener"}));
  EXPECT_EQ(folder.read("a"), "earlier");
}

} // namespace
} // namespace carom::test
