#include "dynamics/rigid/collision/broad_phase.hpp"

namespace carom::detail {
namespace {

/// Of a collider's bounding radius.
constexpr double thinnest_skin = 0.3;
constexpr std::size_t few_neighbours = 2;
constexpr std::size_t many_neighbours = 6;

} // namespace

bool BroadPhase::needs_fat_boxes(const BodySim& sim) const {
  return sim.first_collider < sim.end_collider && world_.colliders[sim.first_collider].own.core != Core::plane;
}

void BroadPhase::start() {
  for (Index body = 0; body < world_.bodies.size(); ++body) {
    const BodySim& sim = world_.bodies[body];
    if (!needs_fat_boxes(sim)) continue;
    if (!sim.fixed || !sim.path.is_still()) {
      renew(body, 0);
      continue;
    }
    for (Index collider = sim.first_collider; collider < sim.end_collider; ++collider) {
      file(collider);
      update_pairs(collider);
    }
  }
}

double BroadPhase::room(Index body) {
  const BodySim& sim = world_.bodies[body];
  const Pose<double>& pose = world_.motion(body).pose;
  double farthest = 0;
  for (Index i = sim.first_collider; i < sim.end_collider; ++i) {
    farthest =
        std::max(farthest, largest_component(pose.placed(world_.colliders[i].centre) - world_.colliders[i].anchor));
  }
  return sim.skin - farthest;
}

void BroadPhase::follow(Index body) {
  const BodySim& sim = world_.bodies[body];
  double wait = infinity;
  if (needs_fat_boxes(sim) && !(sim.fixed && sim.path.is_still())) {
    double left = room(body);
    if (left < sim.skin / 3) {
      renew(body, 0);
      left = sim.skin;
    }
    wait = sim.path.time_within(world_.now, left, sim.end_collider - sim.first_collider > 1 ? sim.arm : 0);
  }
  world_.events.set(EventQueue::Kind::fat_box, body, later(world_.now, wait));
}

void BroadPhase::make_room(Index body, double reach) {
  if (needs_fat_boxes(world_.bodies[body]) && room(body) < reach) renew(body, 1.5 * reach);
}

void BroadPhase::renew(Index body, double least_skin) {
  BodySim& sim = world_.bodies[body];
  std::size_t pairs = 0;
  double smallest = infinity;
  for (Index i = sim.first_collider; i < sim.end_collider; ++i) {
    pairs += world_.colliders[i].pairs.size();
    smallest = std::min(smallest, world_.colliders[i].bound);
  }
  const std::size_t colliders = sim.end_collider - sim.first_collider;
  if (pairs <= few_neighbours * colliders) sim.skin *= 2;
  if (pairs > many_neighbours * colliders) sim.skin /= pairs > 4 * many_neighbours * colliders ? 4 : 2;
  for (int axis = 0; axis < 3; ++axis) {
    if (world_.model->period()[axis] > 0) sim.skin = std::min(sim.skin, world_.model->period()[axis] / 4);
  }
  const double blur = 1e-9 * largest_component(world_.motion(body).position);
  sim.skin = std::max({sim.skin, thinnest_skin * std::max(smallest, sim.size / 16), least_skin, blur});
  for (Index i = sim.first_collider; i < sim.end_collider; ++i) file(i);
  for (Index i = sim.first_collider; i < sim.end_collider; ++i) update_pairs(i);
}

void BroadPhase::file(Index index) {
  Collider& collider = world_.colliders[index];
  const BodySim& sim = world_.bodies[collider.body];
  collider.anchor = world_.motion(collider.body).pose.placed(collider.centre);
  Bounds fat_box = Bounds::around(collider.anchor, collider.bound + sim.skin);
  if (sim.skin == 0) {
    fat_box = {};
    for (const Vector& corner : world_.placed(index).corners)
      fat_box.include(Bounds::around(corner, collider.own.radius));
  }
  fat_box = fat_box.grown(world_.margins(collider.body, collider.body, sim.size).touch);
  for (int axis = 0; axis < 3; ++axis) {
    const double period = world_.model->period()[axis];
    collider.wrap[axis] = period > 0 ? -std::floor(collider.anchor[axis] / period) : 0;
  }
  collider.fat_box = fat_box;
  if (collider.leaf != no_index) world_.tree.remove(collider.leaf);
  collider.leaf = world_.tree.insert(fat_box.shifted(image_shift(collider.wrap, world_.model->period())), index);
}

void BroadPhase::find_partners(Index index) {
  const Collider& collider = world_.colliders[index];
  const bool fixed = world_.bodies[collider.body].fixed;
  const auto can_meet = [&](Index other) {
    const Index body = world_.colliders[other].body;
    return body != collider.body && !(fixed && world_.bodies[body].fixed) &&
           !world_.joined.contains(std::minmax(body, collider.body));
  };
  found_.clear();
  for (const Index plane : world_.planes) {
    if (!can_meet(plane)) continue;
    const Convex& wall = world_.placed(plane);
    const Vector& normal = wall.normals[0];
    const Vector half = collider.fat_box.extent() / 2.0;
    const double depth = std::abs(normal.x) * half.x + std::abs(normal.y) * half.y + std::abs(normal.z) * half.z;
    const bool clear = dot(collider.fat_box.centre() - wall.corners[0], normal) > depth;
    if (!clear || !world_.bodies[world_.colliders[plane].body].path.is_still()) found_.push_back({plane, {}});
  }
  const Vector& period = world_.model->period();
  for_each_image(world_.tree.bounds(), collider.fat_box, period, [&](const Vector& counts) {
    world_.tree.query(collider.fat_box.shifted(-image_shift(counts, period)), [&](Index other) {
      if (can_meet(other)) found_.push_back({other, image_shift(counts + world_.colliders[other].wrap, period)});
    });
  });
}

void BroadPhase::update_pairs(Index index) {
  find_partners(index);
  std::sort(found_.begin(), found_.end(), [](const Found& p, const Found& q) {
    return std::tie(p.collider, p.shift.x, p.shift.y, p.shift.z) <
           std::tie(q.collider, q.shift.x, q.shift.y, q.shift.z);
  });
  std::vector<Index>& own = world_.colliders[index].pairs;
  for (std::size_t k = own.size(); k-- > 0;) {
    const ContactPair& pair = world_.pairs[own[k]];
    const Found partner = pair.a == index ? Found{pair.b, pair.shift} : Found{pair.a, -pair.shift};
    const auto kept = std::find_if(found_.begin(), found_.end(), [&](const Found& found) {
      return found.collider == partner.collider && found.shift == partner.shift;
    });
    if (kept != found_.end()) {
      kept->collider = no_index;
    } else if (!pair.in_step) {
      remove_pair(own[k]);
    }
  }
  for (const auto& [other, shift] : found_) {
    if (other == no_index) continue;
    if (world_.free_pairs.empty()) {
      world_.free_pairs.push_back(static_cast<Index>(world_.pairs.size()));
      world_.pairs.emplace_back();
    }
    const Index pair = world_.free_pairs.back();
    world_.free_pairs.pop_back();
    const auto size = [this](Index collider) { return world_.bodies[world_.colliders[collider].body].size; };
    world_.pairs[pair] = {std::min(index, other), std::max(index, other), index < other ? shift : -shift,
                          std::min(size(index), size(other))};
    own.push_back(pair);
    // What stands still never asks for its pairs, and may have very many.
    const BodySim& sim = world_.bodies[world_.colliders[other].body];
    if (!sim.fixed || sim.skin > 0) world_.colliders[other].pairs.push_back(pair);
    world_.events.set(EventQueue::Kind::pair, pair, world_.now);
  }
}

void BroadPhase::remove_pair(Index index) {
  ContactPair& pair = world_.pairs[index];
  for (const Index collider : {pair.a, pair.b}) std::erase(world_.colliders[collider].pairs, index);
  pair.a = pair.b = no_index;
  world_.free_pairs.push_back(index);
  world_.events.cancel(EventQueue::Kind::pair, index);
}

} // namespace carom::detail
