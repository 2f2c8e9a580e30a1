#include "dynamics/rigid/collision/broad_phase.hpp"

#include "numeric/team.hpp"

namespace carom::detail {
namespace {

/// The farthest that a turn moves any of its colliders' centres.
double swing_of(const BodySim& sim, const Vector& turn) {
  return sim.end_collider - sim.first_collider > 1 ? length(turn) * sim.arm : 0;
}

} // namespace

bool BroadPhase::needs_fat_boxes(const BodySim& sim) const {
  return sim.first_collider < sim.end_collider && world_.colliders[sim.first_collider].own.core != Core::plane;
}

void BroadPhase::add(Index body) {
  const BodySim& sim = world_.bodies[body];
  if (!needs_fat_boxes(sim)) {
    if (sim.first_collider < sim.end_collider) update_plane(sim.first_collider);
  } else if (!sim.fixed || !sim.path.is_still()) {
    renew(body, 0);
  } else {
    for (Index collider = sim.first_collider; collider < sim.end_collider; ++collider) {
      file(collider);
      update_pairs(collider);
    }
  }
}

void BroadPhase::remove(Index body) {
  BodySim& sim = world_.bodies[body];
  for (Index collider = sim.first_collider; collider < sim.end_collider; ++collider) {
    while (!world_.colliders[collider].pairs.empty()) {
      const Index pair = world_.colliders[collider].pairs.back();
      if (world_.pairs[pair].role == ContactPair::Role::sensor) world_.make_due(pair);
      world_.remove_pair(pair);
    }
    world_.unfile(collider);
  }
  sim.skin = 0;
  world_.events.cancel(EventQueue::Kind::fat_box, body);
}

void BroadPhase::change_course(Index body) {
  const BodySim& sim = world_.bodies[body];
  if (!needs_fat_boxes(sim) || (sim.skin == 0 && !sim.path.is_still())) add(body);
  follow(body);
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
    if (left < sim.skin / threshold::skin_in_room) {
      renew(body, 0);
      left = sim.skin;
    }
    wait = sim.path.time_within(world_.now, left, sim.end_collider - sim.first_collider > 1 ? sim.arm : 0);
  }
  world_.events.set(EventQueue::Kind::fat_box, body, later(world_.now, wait));
}

void BroadPhase::make_room(Index body, double reach) {
  if (needs_fat_boxes(world_.bodies[body]) && room(body) < reach) renew(body, threshold::skin_in_reach * reach);
  cover_meshes(body, reach);
}

void BroadPhase::cover_meshes(Index body, double reach) {
  if (!world_.has_meshes) return;
  std::vector<std::pair<Index, bool>> scouts;
  world_.for_each_pair_of_any_role(body, [&](Index pair, Index mesh) {
    if (world_.pairs[pair].role == ContactPair::Role::scout)
      scouts.emplace_back(pair, !world_.bodies[mesh].path.is_still());
  });
  for (const auto& [pair, moves] : scouts) scout_.cover(pair, threshold::gathered_reach * reach * (moves ? 2 : 1));
}

bool BroadPhase::encloses(Index body, const Twist& displacement) {
  const BodySim& sim = world_.bodies[body];
  const Pose<double>& pose = world_.motion(body).pose;
  const double swing = swing_of(sim, displacement.angular);
  for (Index i = sim.first_collider; i < sim.end_collider; ++i) {
    const Vector end = pose.placed(world_.colliders[i].centre) + displacement.linear;
    if (largest_component(end - world_.colliders[i].anchor) + swing > sim.skin) return false;
  }
  return true;
}

void BroadPhase::enclose(const std::vector<std::pair<Index, Twist>>& moves) {
  refiled_.clear();
  for (const auto& [body, displacement] : moves) {
    const BodySim& sim = world_.bodies[body];
    const Vector ahead = displacement.linear * threshold::steps_ahead;
    refile(body, threshold::skin_in_reach * swing_of(sim, displacement.angular) + largest_component(ahead), ahead);
    for (Index i = sim.first_collider; i < sim.end_collider; ++i) refiled_.push_back(i);
  }
  for (const Index plane : world_.planes) {
    if (world_.bodies[world_.colliders[plane].body].path.is_still()) world_.placed(plane);
  }
  partners_.resize(refiled_.size());
  Team::share(refiled_.size(), [this](std::size_t k) { find_partners(refiled_[k], partners_[k]); });
  for (std::size_t k = 0; k < refiled_.size(); ++k) pair_with(refiled_[k], partners_[k]);
}

void BroadPhase::renew(Index body, double least_skin) {
  refile(body, least_skin);
  for (Index i = world_.bodies[body].first_collider; i < world_.bodies[body].end_collider; ++i) update_pairs(i);
}

void BroadPhase::refile(Index body, double least_skin, const Vector& ahead) {
  BodySim& sim = world_.bodies[body];
  std::size_t pairs = 0;
  double smallest = infinity;
  for (Index i = sim.first_collider; i < sim.end_collider; ++i) {
    const std::vector<Index>& own = world_.colliders[i].pairs;
    const auto is_neighbour = [this](Index pair) { return world_.pairs[pair].facet == no_index; };
    pairs +=
        world_.has_meshes ? static_cast<std::size_t>(std::count_if(own.begin(), own.end(), is_neighbour)) : own.size();
    smallest = std::min(smallest, world_.colliders[i].bound);
  }
  const std::size_t colliders = sim.end_collider - sim.first_collider;
  if (pairs <= threshold::few_neighbours * colliders) sim.skin *= 2;
  if (pairs > threshold::many_neighbours * colliders)
    sim.skin /= pairs > threshold::crowded_neighbours * colliders ? 4 : 2;
  for (int axis = 0; axis < 3; ++axis) {
    if (world_.model->period()[axis] > 0)
      sim.skin = std::min(sim.skin, world_.model->period()[axis] / threshold::skins_a_period);
  }
  const double blur = threshold::skin_blur * largest_component(world_.motion(body).position);
  sim.skin =
      std::max({sim.skin, threshold::thinnest_skin * std::max(smallest, sim.size / threshold::skin_pieces_a_body),
                least_skin, blur});
  for (Index i = sim.first_collider; i < sim.end_collider; ++i) file(i, ahead);
}

void BroadPhase::file(Index index, const Vector& ahead) {
  Collider& collider = world_.colliders[index];
  const BodySim& sim = world_.bodies[collider.body];
  collider.anchor = world_.motion(collider.body).pose.placed(collider.centre) + ahead;
  Bounds fat_box = Bounds::around(collider.anchor, collider.bound + sim.skin);
  if (sim.skin == 0) fat_box = world_.placed(index).bounds();
  fat_box = fat_box.grown(world_.margins(collider.body, collider.body, sim.size).touch);
  for (int axis = 0; axis < 3; ++axis) {
    const double period = world_.model->period()[axis];
    collider.wrap[axis] = period > 0 ? -std::floor(collider.anchor[axis] / period) : 0;
  }
  collider.fat_box = fat_box;
  world_.file(index);
}

bool BroadPhase::can_meet(Index a, Index b) const {
  const Index body = world_.colliders[a].body;
  const Index other = world_.colliders[b].body;
  return body != other && !(world_.bodies[body].fixed && world_.bodies[other].fixed) &&
         !(world_.bodies[body].sensor && world_.bodies[other].sensor) &&
         !world_.joined.contains(std::minmax(body, other)) &&
         world_.model->collide(world_.bodies[body].id, world_.bodies[other].id);
}

bool BroadPhase::is_clear(const Bounds& box, Index plane) {
  if (!world_.bodies[world_.colliders[plane].body].path.is_still()) return false;
  const Convex& wall = world_.placed(plane);
  const Vector& normal = wall.normals[0];
  const Vector half = box.extent() / 2.0;
  const double depth = std::abs(normal.x) * half.x + std::abs(normal.y) * half.y + std::abs(normal.z) * half.z;
  return dot(box.centre() - wall.corners[0], normal) > depth;
}

void BroadPhase::find_partners(Index index, std::vector<Found>& found) {
  const Collider& collider = world_.colliders[index];
  found.clear();
  for (const Index plane : world_.planes) {
    if (can_meet(index, plane) && !is_clear(collider.fat_box, plane)) found.push_back({plane, {}});
  }
  const Vector& period = world_.model->period();
  for_each_image(world_.tree.bounds(), collider.fat_box, period, [&](const Vector& counts) {
    world_.tree.query(collider.fat_box.shifted(-image_shift(counts, period)), [&](Index other) {
      if (can_meet(index, other)) found.push_back({other, image_shift(counts + world_.colliders[other].wrap, period)});
    });
  });
  std::sort(found.begin(), found.end(), [](const Found& p, const Found& q) {
    return std::tie(p.collider, p.shift.x, p.shift.y, p.shift.z) <
           std::tie(q.collider, q.shift.x, q.shift.y, q.shift.z);
  });
}

void BroadPhase::add_pair(Index index, Index other, const Vector& shift) {
  const auto size = [this](Index collider) { return world_.bodies[world_.colliders[collider].body].size; };
  const Index pair = world_.introduce({std::min(index, other), std::max(index, other), index < other ? shift : -shift,
                                       std::min(size(index), size(other))});
  if (world_.pairs[pair].role == ContactPair::Role::scout) scout_.cover(pair, 0);
}

/// Pairs that it no longer needs are dropped when their other colliders are next filed.
void BroadPhase::update_plane(Index plane) {
  world_.tree.query_where([&](const Bounds& box) { return !is_clear(box, plane); },
                          [&](Index collider) {
                            const std::vector<Index>& pairs = world_.colliders[collider].pairs;
                            const auto is_its = [&](Index pair) {
                              return world_.pairs[pair].a == plane || world_.pairs[pair].b == plane;
                            };
                            if (can_meet(plane, collider) && std::none_of(pairs.begin(), pairs.end(), is_its))
                              add_pair(collider, plane, {});
                          });
}

void BroadPhase::update_pairs(Index index) {
  find_partners(index, found_);
  pair_with(index, found_);
}

void BroadPhase::pair_with(Index index, std::vector<Found>& found) {
  const std::vector<Index>& own = world_.colliders[index].pairs;
  for (std::size_t k = own.size(); k-- > 0;) {
    const ContactPair& pair = world_.pairs[own[k]];
    const Found partner = pair.a == index ? Found{pair.b, pair.shift} : Found{pair.a, -pair.shift};
    const auto kept = std::find_if(found.begin(), found.end(), [&](const Found& other) {
      return other.collider == partner.collider && other.shift == partner.shift;
    });
    if (kept != found.end()) {
      kept->is_paired = kept->is_paired || pair.facet == no_index;
    } else if (!pair.in_step) {
      world_.remove_pair(own[k]);
    }
  }
  for (const auto& [other, shift, is_paired] : found) {
    if (!is_paired) add_pair(index, other, shift);
  }
}

} // namespace carom::detail
