#include "support/run_rules.hpp"

#include "scene/keywords.hpp"
#include "scene/scene_impact.hpp"
#include "support/random_scenes.hpp"

#include <carom/world.hpp>
#include <fmt/format.h>

namespace carom::test {

using namespace detail;

namespace {

/// Of a run that is compared. A light body between heavy ones truly rattles far more often.
constexpr std::uint64_t most_compared_collisions = 20'000;
/// A scene whose twin strays by this share of what is allowed is too sensitive to judge.
constexpr double sensitive_share = 0.1;
/// A difference is explained if twins stray by this share of it. A few twins show only part of the range of answers.
constexpr double explaining_share = 0.25;

struct Scales {
  /// Of the largest body that moves.
  double size = 0;
  /// Of the fastest point, or of a fall through that size.
  double speed = 0;
  double farthest = 0;
  double lightest = infinity;
  double heaviest = 0;

  explicit Scales(const Scene& scene) {
    const Model<double> model(scene);
    for (Index i = 0; i < scene.bodies.size(); ++i) {
      const Body& body = scene.bodies[i];
      if (is_fixed(body)) continue;
      size = std::max(size, model.size(i));
      speed = std::max(speed, length(body.velocity) + length(body.spin) * model.size(i) / 2);
      lightest = std::min(lightest, body.mass);
      heaviest = std::max(heaviest, body.mass);
      farthest = std::max(farthest, largest_component(body.position));
    }
    speed = std::max(speed, std::sqrt(length(scene.gravity) * size));
  }
};

struct Sighting {
  Scene scene;
  bool stepped = false;
  bool finished = true;
};

Sighting sighting_of(World& world, double time) {
  world.advance_to(time, most_compared_collisions);
  Result result = world.result();
  const bool stepped = was_stepped(result);
  return {std::move(result.scene), stepped, result.collisions < most_compared_collisions};
}

Sighting sighting_of(const Scene& scene, double time) {
  World world(scene);
  return sighting_of(world, time);
}

/// The largest of `measure` over the bodies of `a`, each with its own size.
template <class Measure> double largest_over_bodies(const Scene& a, const Scene& b, Measure measure) {
  const Model<double> model({.dimension = a.dimension, .bodies = a.bodies});
  double largest = 0;
  for (Index i = 0; i < a.bodies.size(); ++i) {
    if (!is_fixed(a.bodies[i])) largest = std::max(largest, measure(a.bodies[i], b.bodies[i], model.size(i)));
  }
  return largest;
}

double place_difference(const Scene& a, const Scene& b) {
  return largest_over_bodies(a, b, [](const Body& p, const Body& q, double size) {
    const auto turn = [&](int axis) { return length(pose_of(p).axes.at(axis) - pose_of(q).axes.at(axis)); };
    return length(p.position - q.position) + std::max(turn(0), turn(1)) * size / 2;
  });
}

double speed_difference(const Scene& a, const Scene& b) {
  return largest_over_bodies(a, b, [](const Body& p, const Body& q, double size) {
    return length(p.velocity - q.velocity) + length(p.spin - q.spin) * size / 2;
  });
}

/// With each mass, velocity and spin changed by about this share. Unless it is to `strain_joints`, a scene that has any
/// keeps its motion.
Scene nudged(Scene scene, double share, std::uint64_t seed = 1, bool strain_joints = false) {
  Random random(seed);
  const Scales scales(scene);
  for (Body& body : scene.bodies) {
    if (is_fixed(body)) continue;
    body.mass *= 1 + share * random.normal();
    if (!scene.joints.empty() && !strain_joints) continue;
    body.velocity += random_vector(random, scene.dimension) * (share * scales.speed);
    const Vector turn = random_vector(random, 3) * (share * scales.speed / scales.size);
    if (body.shape.kind != ShapeKind::point) body.spin += scene.dimension == 3 ? turn : Vector{0, 0, turn.z};
  }
  return scene;
}

/// With each body also moved by a tenth of what the accuracy resolves. That breaks exact ties and exact fits.
Scene jostled(const Scene& scene, std::uint64_t seed) {
  const double share = scene.accuracy / 10;
  Scene twin = nudged(scene, share, seed, true);
  Random random(~seed);
  const Model<double> model(scene);
  double smallest = infinity;
  for (Index i = 0; i < scene.bodies.size(); ++i) {
    if (!is_fixed(scene.bodies[i]) && model.size(i) > 0) smallest = std::min(smallest, model.size(i));
  }
  for (Body& body : twin.bodies) {
    if (!is_fixed(body) && smallest < infinity)
      body.position += unit(random_vector(random, scene.dimension)) * (share * smallest);
  }
  return twin;
}

/// How far the twins that `twin_of` makes of a scene stray from it by `time`, at most.
template <class Twin> double widest_stray(const Scene& scene, double time, Twin twin_of) {
  constexpr std::uint64_t twins = 4;
  const Sighting own = sighting_of(scene, time);
  double widest = 0;
  for (std::uint64_t k = 1; k <= twins; ++k) {
    const Sighting twin = sighting_of(twin_of(scene, k), time);
    if (twin.finished) widest = std::max(widest, place_difference(own.scene, twin.scene));
  }
  return widest;
}

/// Its steps are shorter by a sixth for each `degree`, so what it strays by shows their error.
Scene finer(Scene scene, std::uint64_t degree) {
  scene.accuracy /= std::pow(3, degree);
  return scene;
}

/// Whether a gap is so near to `touch` that round-off may decide if it is a contact, or up to `widest` that a run may.
bool has_doubtful_gap(Scene scene, double widest = 0) {
  const auto contacts_at = [&](double touch) {
    scene.touch = touch;
    const Model<double> model(scene);
    return SceneImpact<double>(model).problem().rows.size();
  };
  const double touch = scene.touch;
  return contacts_at(0.4 * touch) != contacts_at(std::max({2.5 * touch, 2.5 * scene.accuracy, widest}));
}

bool follows_the_order(const Scene& scene) {
  return scene.options.law == Law::serial || scene.options.law == Law::hybrid;
}

std::string excess(double difference, double allowed, std::string_view what) {
  return fmt::format("{}: {:.3g} times what is allowed", what, difference / allowed);
}

/// Runs `other` beside `scene`, until a nudged twin shows that chaos has set in. `seen` turns a state of `scene` into
/// the one that `other` should be in.
Agreement run_beside(const Scene& scene, const Scene& other, const View& seen, double until, std::string_view what) {
  constexpr int looks = 4;
  constexpr double allowed_share = 1e-4;
  const Scales scales(scene);
  const double allowed = allowed_share * scales.size;
  World first(scene);
  World second(other);
  // Round-off in a normal moves a light body between heavy ones by the ratio of their masses.
  const double round_off = epsilon * std::max(1e3 * scales.farthest / scales.size, scales.heaviest / scales.lightest);
  World twin(nudged(scene, std::max(1e-10, round_off)));
  bool stepped = false;
  for (int look = 1; look <= looks; ++look) {
    const double time = until * look / looks;
    const Sighting a = sighting_of(first, time);
    const Sighting b = sighting_of(second, time * seen.time_unit);
    const Sighting control = sighting_of(twin, time);
    if (!a.finished || !b.finished || !control.finished ||
        place_difference(a.scene, control.scene) > sensitive_share * allowed)
      return {look == 1 ? Agreement::no_verdict : Agreement::agrees, "", stepped};
    stepped = a.stepped || b.stepped;
    const double difference = place_difference(seen(a.scene), b.scene) / seen.length_unit;
    if (difference <= allowed) continue;
    // Each run is held only to its own twins, which know nothing of the other run.
    const auto explains = [&](auto twin_of) {
      const double enough = explaining_share * difference;
      return widest_stray(scene, time, twin_of) > enough ||
             widest_stray(other, time * seen.time_unit, twin_of) > enough * seen.length_unit;
    };
    const std::string detail = excess(difference, allowed, fmt::format("{}, by time {}", what, time));
    if (stepped && explains(finer)) return {Agreement::stepped_apart, detail, stepped};
    return {explains(jostled) ? Agreement::tied : Agreement::differs, detail, stepped};
  }
  return {.stepped = stepped};
}

/// With its centres of mass where the engine puts them.
Scene as_run(const Scene& scene) { return World(freestanding(scene)).scene(); }

/// Far from the origin, turning a scene would round it into another one.
Scene near_origin(const Scene& scene) { return View{.shift = -scene.bodies[0].position}(scene); }

} // namespace

bool was_stepped(const Result& result) {
  return std::any_of(result.notes.begin(), result.notes.end(), [](const Note& note) { return note.code == "crowd"; });
}

Agreement run_against_resolve(const Scene& scene) {
  if (follows_the_order(scene) || scene.options.law == Law::bilateral) return {Agreement::no_verdict};
  const Result resolved = resolve(scene);
  Scales scales(scene);
  scales.speed = std::max(scales.speed, Scales(resolved.scene).speed);
  // A bounce is low beside gravity, and beside the turning of the contacts themselves.
  const double lowest = std::max(4 * scene.accuracy, 256 * epsilon * scales.farthest / scales.size);
  const double allowed = 16 * std::sqrt(lowest) * scales.speed;
  World world(scene);
  Sighting ran = sighting_of(world, 0);
  // The ball engine waits for the first gap to close, however small.
  const double closing = 1e3 * std::max(scene.touch, lowest) * scales.size / scales.speed;
  if (world.collisions() == 0 && resolved.collisions > 0 && world.advance_to_next_impact(closing))
    ran = sighting_of(world, world.time());
  const double difference = speed_difference(resolved.scene, ran.scene);
  if (difference <= allowed) return {};
  if (has_doubtful_gap(scene, 2e-7)) return {Agreement::no_verdict};
  if (!ran.finished ||
      speed_difference(resolved.scene, resolve(nudged(scene, 1e-10)).scene) > sensitive_share * allowed)
    return {Agreement::no_verdict};
  return {Agreement::differs, excess(difference, allowed, "run against resolve"), ran.stepped};
}

Agreement touching_against_gap(const Scene& scene) {
  constexpr double gap_share = 1e-6;
  constexpr double allowed_share = 0.05;
  const Scene touching = as_run(scene);
  const Scales scales(touching);
  if (scene.options.law != Law::cascade || scales.speed == 0 || scales.farthest > 1e4 * scales.size ||
      has_doubtful_gap(scene, gap_share))
    return {Agreement::no_verdict};
  const double gap = gap_share * scales.size;
  Scene apart = touching;
  const auto is_box = [](const Body& body) { return body.shape.kind == ShapeKind::box; };
  const auto is_tilted = [](const Body& body) {
    return body.shape.kind == ShapeKind::plane && largest_component(unit(body.shape.normal)) < 1;
  };
  // A box's corner would draw back farther from it than the others do.
  if (std::any_of(apart.bodies.begin(), apart.bodies.end(), is_box) &&
      std::any_of(apart.bodies.begin(), apart.bodies.end(), is_tilted))
    return {Agreement::no_verdict};
  for (Body& body : apart.bodies) {
    Shape& shape = body.shape;
    if (shape.kind == ShapeKind::point) continue;
    if (shape.kind == ShapeKind::plane) {
      body.position -= pose_of(body).turned(unit(shape.normal)) * (gap / 2);
    } else if (shape.kind == ShapeKind::box && shape.size.y > scales.size / 100) {
      shape.size -= Vector{gap, gap, scene.dimension == 3 ? gap : 0};
    } else if (shape.radius > scales.size / 100) {
      shape.radius -= gap / 2;
    } else {
      return {Agreement::no_verdict};
    }
  }
  for (Joint& joint : apart.joints) {
    if (joint.kind == JointKind::rope)
      joint.length = joint.length.value_or(length(joint.points[1] - joint.points[0])) + gap;
  }
  // By then all but the slowest approaches have closed their gaps, and little else has happened.
  const double time = 3e3 * gap / scales.speed;
  const double allowed = allowed_share * scales.speed;
  const Sighting a = sighting_of(touching, time);
  World world(apart);
  // A cascade holds a contact that has come to rest in its next steps, and locked contacts as joints. With real gaps
  // the first is struck afresh, and the others rattle for ever.
  bool lingers = false;
  world.on_collision([&](double now, const ContactResult& contact) {
    lingers = lingers || contact.after < allowed / 5 || now > time / 10;
  });
  const Sighting b = sighting_of(world, time);
  const double difference = speed_difference(a.scene, b.scene);
  if (lingers) return {Agreement::no_verdict};
  if (difference <= allowed) return {};
  // A real gap is as slight a change to the geometry as this is to the velocities.
  const Sighting control = sighting_of(nudged(touching, 1e3 * gap_share, 1, true), time);
  return {speed_difference(a.scene, control.scene) > allowed ? Agreement::tied : Agreement::differs,
          excess(difference, allowed, "touching against a gap"), a.stepped || b.stepped};
}

Agreement frame_against_frame(const Scene& scene, double until, std::uint64_t seed) {
  if (follows_the_order(scene) || has_doubtful_gap(scene)) return {Agreement::no_verdict};
  const Scene start = near_origin(as_run(scene));
  const Scales scales(start);
  Random random(seed);
  const auto at_times = [&](double value) { return random.below(2) == 0 ? value : 0; };
  const View view{.angle = random.uniform(-3, 3),
                  .orientation = {random.normal(), random.normal(), random.normal(), random.normal()},
                  .mirrored = random.below(2) == 0,
                  .shift = random_vector(random, 3) * (3 * scales.size),
                  .boost = random_vector(random, 3) * at_times(scales.speed),
                  .length_unit = std::pow(10, at_times(random.normal())),
                  .time_unit = std::pow(10, at_times(random.normal())),
                  .mass_unit = std::pow(10, at_times(random.normal())),
                  .reversed_order = random.below(2) == 0};
  return run_beside(start, view(start), view, until, "one frame against another");
}

Agreement alone_against_company(const Scene& scene, double until) {
  const Scene start = as_run(scene);
  const Scales scales(start);
  const double side = scales.size;
  Body far{.shape = Shape::box({side, side, scene.dimension == 3 ? side : 0}),
           .position = start.bodies[0].position + Vector{0, 1000 * side},
           .mass = start.bodies[0].mass};
  const auto hides = [&](const Body& body) {
    return body.shape.kind == ShapeKind::plane &&
           dot(far.position - body.position, pose_of(body).turned(unit(body.shape.normal))) < side / 4;
  };
  if (follows_the_order(scene) || has_doubtful_gap(scene) ||
      std::any_of(start.bodies.begin(), start.bodies.end(), hides))
    return {Agreement::no_verdict};
  far.shape.size = far.shape.size / 8.0;
  if (laws()[static_cast<std::size_t>(scene.options.law)].takes_friction) far.surface.friction = 0.5;
  Scene company = start;
  company.bodies.push_back(far);
  return run_beside(start, company, {}, until, "alone against a far body");
}

} // namespace carom::test
