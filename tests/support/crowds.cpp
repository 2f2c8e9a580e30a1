#include "support/crowds.hpp"

#include "scene/keywords.hpp"
#include "support/random_scenes.hpp"

namespace carom::test {

using namespace detail;

namespace {

constexpr double bin_gravity = 10;

/// Cubic cells in layers from y = 0 up, with a grain in each.
struct GrainCells {
  int dimension = 2;
  std::size_t count = 0;
  std::size_t across = 0;
  double pitch = 1.1;
  /// The share of the grains that are boxes or capsules.
  double angular = 0;

  std::size_t layer() const { return dimension == 2 ? across : across * across; }
  double width() const { return pitch * static_cast<double>(across); }
  double height() const { return pitch * std::ceil(static_cast<double>(count) / static_cast<double>(layer())); }
  Vector extent() const { return {width(), height(), dimension == 3 ? width() : 0}; }

  Vector centre(std::size_t cell) const {
    const auto middle = [&](std::size_t place) { return pitch * (static_cast<double>(place) + 0.5); };
    return {middle(cell % across), middle(cell / layer()), dimension == 3 ? middle(cell / across % across) : 0};
  }
};

/// One in `piles_in` has over 100 grains, which another solver steps.
GrainCells random_cells(Random& random, std::size_t piles_in) {
  GrainCells cells{.dimension = random.below(3) == 0 ? 3 : 2};
  const bool pile = random.below(piles_in) == 0;
  cells.count = pile ? 105 + random.below(20) : 8 + random.below(30);
  const double side = std::pow(static_cast<double>(cells.count), 1.0 / cells.dimension);
  cells.across = static_cast<std::size_t>(std::ceil(side));
  cells.angular = random.below(3) == 0 ? 0.3 : 0;
  return cells;
}

/// It fits a ball of diameter 1.
Shape grain_shape(Random& random, const GrainCells& cells) {
  if (random.uniform() >= cells.angular) return Shape::ball(random.uniform(0.42, 0.5));
  if (random.below(3) == 0) return Shape::segment({-0.2, 0}, {0.2, 0}, 0.3);
  return cells.dimension == 2 ? Shape::box({0.75, 0.6}) : Shape::box({0.6, 0.5, 0.55});
}

void fill_cells(Random& random, Scene& scene, const GrainCells& cells, double speed) {
  for (std::size_t cell = 0; cell < cells.count; ++cell) {
    const Vector offset = unit(random_vector(random, cells.dimension)) * (0.45 * (cells.pitch - 1));
    scene.bodies.push_back({.shape = grain_shape(random, cells),
                            .position = cells.centre(cell) + offset,
                            .velocity = random_vector(random, cells.dimension) * speed,
                            .mass = random.uniform(0.5, 2)});
  }
}

/// Open above, and reaching below y = 0 by `depth`.
Scene empty_bin(const GrainCells& cells, double depth) {
  return {.dimension = cells.dimension,
          .gravity = {0, -bin_gravity},
          .domain = Domain{{0, -depth}, cells.extent() + Vector{0, 100}}};
}

void make_dissipative(Random& random, Scene& scene) {
  scene.restitution = random.below(4) == 0 ? 0 : random.uniform(0, 0.6);
  if (random.below(3) > 0) scene.friction = random.uniform(0.1, 0.8);
  if (random.below(4) == 0) scene.options.law = Law::simultaneous;
}

Body hollow_box(const GrainCells& cells) {
  constexpr double wall = 0.5;
  std::vector<Part> parts;
  const Vector inner = cells.extent();
  for (int axis = 0; axis < cells.dimension; ++axis) {
    Vector size = inner;
    for (int earlier = 0; earlier < axis; ++earlier) size[earlier] += 2 * wall;
    size[axis] = wall;
    for (const double side : {-0.5, 0.5})
      parts.push_back({Shape::box(size), axis_vector<double>(axis) * (side * (inner[axis] + wall))});
  }
  return {.shape = Shape::compound(parts), .position = inner / 2.0};
}

void link_neighbours(Random& random, Scene& scene, std::size_t first) {
  const std::array ends{scene.bodies[first].position, scene.bodies[first + 1].position};
  if (random.below(3) == 0) {
    scene.springs.push_back({first, first + 1, ends, random.uniform(5, 100), {}, random.uniform()});
  } else {
    scene.joints.push_back({random.below(2) == 0 ? JointKind::rod : JointKind::rope, first, first + 1, ends});
  }
}

/// It fills the bin below y = 0, and swings by `amplitude` about there.
void add_sprung_floor(Scene& scene, const GrainCells& cells, double mass, double rate, double amplitude) {
  constexpr double spring_length = 100;
  const Vector size{cells.width() - 0.02, 1, cells.dimension == 3 ? cells.width() - 0.02 : 0};
  const Vector centre{cells.width() / 2, -0.5, cells.extent().z / 2};
  const std::size_t index = scene.bodies.size();
  scene.bodies.push_back(
      {.shape = Shape::box(size), .position = centre, .velocity = {0, -amplitude * rate}, .mass = mass});
  scene.joints.push_back({.kind = JointKind::slider, .a = index, .points = {centre}, .axis = {0, 1}});
  scene.springs.push_back({.a = index,
                           .points = {centre, centre - Vector{0, spring_length}},
                           .stiffness = mass * rate * rate,
                           .length = spring_length + bin_gravity / (rate * rate)});
}

/// A closed box round the cells, which is hung from a point up and to one side.
void add_swinging_box(Random& random, Scene& scene, const GrainCells& cells, double mass) {
  scene.domain.reset();
  Body& box = scene.bodies.emplace_back(hollow_box(cells));
  box.mass = mass;
  const Vector pivot = box.position + Vector{random.uniform(0.3, 1), 1} * cells.width();
  const JointKind kind = std::array{JointKind::rod, JointKind::pin, JointKind::hinge}.at(random.below(cells.dimension));
  const Vector on_box = kind == JointKind::rod ? box.position : pivot;
  scene.joints.push_back({.kind = kind, .points = {on_box, pivot}, .axis = {0, 0, cells.dimension - 2.0}});
}

} // namespace

Scene free_drum(std::uint64_t seed) {
  Random random(seed);
  const GrainCells cells = random_cells(random, 8);
  Scene scene{.dimension = cells.dimension, .bodies = {hollow_box(cells)}};
  make_dissipative(random, scene);
  Body& drum = scene.bodies[0];
  drum.mass = static_cast<double>(cells.count) * std::pow(10, random.uniform(-0.5, 3));
  drum.spin = (cells.dimension == 2 ? Vector{0, 0, 1} : unit(random_vector(random, 3))) * random.uniform(1, 3);
  fill_cells(random, scene, cells, 0);
  if (random.below(3) == 0) {
    for (std::size_t first = 1; first < cells.count; first += 2 * cells.across) link_neighbours(random, scene, first);
  }
  if (scene.friction && random.below(3) == 0) scene.rolling_resistance = scene.spinning_resistance = 0.02;
  return View{.shift = random_vector(random, 3) * 5.0, .boost = random_vector(random, 3)}(scene);
}

Scene elastic_bed(std::uint64_t seed) {
  Random random(seed);
  GrainCells cells = random_cells(random, 16);
  const bool columns = random.below(4) > 0;
  cells.pitch = 1 + std::pow(10, columns ? random.uniform(-7.5, -5) : random.uniform(-4, -1));
  if (columns) cells.across = 1 + cells.count / 50;
  Scene scene = empty_bin(cells, 0);
  if (random.below(4) == 0) scene.options.law = Law::simultaneous;
  fill_cells(random, scene, cells, std::pow(10, random.uniform(-4, columns ? -1.5 : 0)));
  if (!columns) return scene;
  // Grains that fill their cells stand in columns, and chatter.
  const Shape cube = Shape::box({1, 1, cells.dimension - 2.0});
  for (Body& body : scene.bodies) body.shape = body.shape.kind == ShapeKind::ball ? Shape::ball(0.5) : cube;
  return scene;
}

Scene heavy_among_grains(std::uint64_t seed) {
  Random random(seed);
  const GrainCells cells = random_cells(random, 8);
  const bool sprung = random.below(2) == 0;
  const double mass = std::pow(10, random.uniform(10, 12));
  Scene scene = empty_bin(cells, sprung ? 3 : 0);
  make_dissipative(random, scene);
  if (sprung) {
    add_sprung_floor(scene, cells, mass, random.uniform(2, 6), random.uniform(0.1, 1));
  } else {
    add_swinging_box(random, scene, cells, mass);
  }
  fill_cells(random, scene, cells, 0.5);
  return scene;
}

Scene poured_grains(std::uint64_t seed, std::uint64_t sample) {
  Random random(seed);
  GrainCells cells = random_cells(random, 8);
  cells.count += 10;
  cells.pitch = 1.2;
  cells.angular = 0;
  const bool shaken = random.below(2) == 0;
  Scene scene = empty_bin(cells, shaken ? 3 : 0);
  scene.restitution = random.uniform(0.65, 0.8);
  const double rate = random.uniform(10, 20);
  if (shaken) add_sprung_floor(scene, cells, 1e9, rate, random.uniform(1.5, 3) * bin_gravity / (rate * rate));
  Random start(~sample);
  fill_cells(start, scene, cells, 1);
  return scene;
}

} // namespace carom::test
