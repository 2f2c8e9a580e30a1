#include "dynamics/rigid/neighbours.hpp"

namespace carom::detail {
namespace {

/// Of a solid's bounding radius.
constexpr double thinnest_skin = 0.3;
constexpr std::size_t few_neighbours = 2;
constexpr std::size_t many_neighbours = 6;

} // namespace

bool Neighbours::needs_shells(const Mover& mover) const {
  return mover.first_solid < mover.end_solid && stage_.solids[mover.first_solid].own.core != Core::plane;
}

void Neighbours::start() {
  for (Index body = 0; body < stage_.movers.size(); ++body) {
    const Mover& mover = stage_.movers[body];
    if (!needs_shells(mover)) continue;
    if (!mover.fixed || !mover.path.is_still()) {
      renew(body, 0);
      continue;
    }
    for (Index solid = mover.first_solid; solid < mover.end_solid; ++solid) {
      file(solid);
      update_pairs(solid);
    }
  }
}

double Neighbours::room(Index body) {
  const Mover& mover = stage_.movers[body];
  const Pose<double>& pose = stage_.motion(body).pose;
  double farthest = 0;
  for (Index i = mover.first_solid; i < mover.end_solid; ++i) {
    farthest = std::max(farthest, largest_component(pose.placed(stage_.solids[i].centre) - stage_.solids[i].anchor));
  }
  return mover.skin - farthest;
}

void Neighbours::follow(Index body) {
  const Mover& mover = stage_.movers[body];
  double wait = infinity;
  if (needs_shells(mover) && !(mover.fixed && mover.path.is_still())) {
    double left = room(body);
    if (left < mover.skin / 3) {
      renew(body, 0);
      left = mover.skin;
    }
    wait = mover.path.time_within(stage_.now, left, mover.end_solid - mover.first_solid > 1 ? mover.arm : 0);
  }
  stage_.agenda.set(Agenda::Kind::shell, body, later(stage_.now, wait));
}

void Neighbours::make_room(Index body, double reach) {
  if (needs_shells(stage_.movers[body]) && room(body) < reach) renew(body, 1.5 * reach);
}

void Neighbours::renew(Index body, double least_skin) {
  Mover& mover = stage_.movers[body];
  std::size_t pairs = 0;
  double smallest = infinity;
  for (Index i = mover.first_solid; i < mover.end_solid; ++i) {
    pairs += stage_.solids[i].pairs.size();
    smallest = std::min(smallest, stage_.solids[i].bound);
  }
  const std::size_t solids = mover.end_solid - mover.first_solid;
  if (pairs <= few_neighbours * solids) mover.skin *= 2;
  if (pairs > many_neighbours * solids) mover.skin /= pairs > 4 * many_neighbours * solids ? 4 : 2;
  for (int axis = 0; axis < 3; ++axis) {
    if (stage_.model->period()[axis] > 0) mover.skin = std::min(mover.skin, stage_.model->period()[axis] / 4);
  }
  const double blur = 1e-9 * largest_component(stage_.motion(body).position);
  mover.skin = std::max({mover.skin, thinnest_skin * std::max(smallest, mover.size / 16), least_skin, blur});
  for (Index i = mover.first_solid; i < mover.end_solid; ++i) file(i);
  for (Index i = mover.first_solid; i < mover.end_solid; ++i) update_pairs(i);
}

void Neighbours::file(Index index) {
  Solid& solid = stage_.solids[index];
  const Mover& mover = stage_.movers[solid.body];
  solid.anchor = stage_.motion(solid.body).pose.placed(solid.centre);
  Bounds shell = Bounds::around(solid.anchor, solid.bound + mover.skin);
  if (mover.skin == 0) {
    shell = {};
    for (const Vector& corner : stage_.placed(index).corners) shell.include(Bounds::around(corner, solid.own.radius));
  }
  shell = shell.grown(stage_.margins(solid.body, solid.body, mover.size).touch);
  for (int axis = 0; axis < 3; ++axis) {
    const double period = stage_.model->period()[axis];
    solid.wrap[axis] = period > 0 ? -std::floor(solid.anchor[axis] / period) : 0;
  }
  solid.shell = shell;
  if (solid.leaf != no_index) stage_.tree.remove(solid.leaf);
  solid.leaf = stage_.tree.insert(shell.shifted(image_shift(solid.wrap, stage_.model->period())), index);
}

void Neighbours::find_partners(Index index) {
  const Solid& solid = stage_.solids[index];
  const bool fixed = stage_.movers[solid.body].fixed;
  const auto can_meet = [&](Index other) {
    const Index body = stage_.solids[other].body;
    return body != solid.body && !(fixed && stage_.movers[body].fixed) &&
           !stage_.joined.contains(std::minmax(body, solid.body));
  };
  found_.clear();
  for (const Index plane : stage_.planes) {
    if (!can_meet(plane)) continue;
    const Convex& wall = stage_.placed(plane);
    const Vector& normal = wall.normals[0];
    const Vector half = solid.shell.extent() / 2.0;
    const double depth = std::abs(normal.x) * half.x + std::abs(normal.y) * half.y + std::abs(normal.z) * half.z;
    const bool clear = dot(solid.shell.centre() - wall.corners[0], normal) > depth;
    if (!clear || !stage_.movers[stage_.solids[plane].body].path.is_still()) found_.push_back({plane, {}});
  }
  const Vector& period = stage_.model->period();
  for_each_image(stage_.tree.bounds(), solid.shell, period, [&](const Vector& counts) {
    stage_.tree.query(solid.shell.shifted(-image_shift(counts, period)), [&](Index other) {
      if (can_meet(other)) found_.push_back({other, image_shift(counts + stage_.solids[other].wrap, period)});
    });
  });
}

void Neighbours::update_pairs(Index index) {
  find_partners(index);
  std::sort(found_.begin(), found_.end(), [](const Found& p, const Found& q) {
    return std::tie(p.solid, p.shift.x, p.shift.y, p.shift.z) < std::tie(q.solid, q.shift.x, q.shift.y, q.shift.z);
  });
  std::vector<Index>& own = stage_.solids[index].pairs;
  for (std::size_t k = own.size(); k-- > 0;) {
    const Pair& pair = stage_.pairs[own[k]];
    const Found partner = pair.a == index ? Found{pair.b, pair.shift} : Found{pair.a, -pair.shift};
    const auto kept = std::find_if(found_.begin(), found_.end(), [&](const Found& found) {
      return found.solid == partner.solid && found.shift == partner.shift;
    });
    if (kept != found_.end()) {
      kept->solid = no_index;
    } else if (!pair.in_crowd) {
      remove_pair(own[k]);
    }
  }
  for (const auto& [other, shift] : found_) {
    if (other == no_index) continue;
    if (stage_.free_pairs.empty()) {
      stage_.free_pairs.push_back(static_cast<Index>(stage_.pairs.size()));
      stage_.pairs.emplace_back();
    }
    const Index pair = stage_.free_pairs.back();
    stage_.free_pairs.pop_back();
    const auto size = [this](Index solid) { return stage_.movers[stage_.solids[solid].body].size; };
    stage_.pairs[pair] = {std::min(index, other), std::max(index, other), index < other ? shift : -shift,
                          std::min(size(index), size(other))};
    own.push_back(pair);
    // What stands still never asks for its pairs, and may have very many.
    const Mover& mover = stage_.movers[stage_.solids[other].body];
    if (!mover.fixed || mover.skin > 0) stage_.solids[other].pairs.push_back(pair);
    stage_.agenda.set(Agenda::Kind::pair, pair, stage_.now);
  }
}

void Neighbours::remove_pair(Index index) {
  Pair& pair = stage_.pairs[index];
  for (const Index solid : {pair.a, pair.b}) std::erase(stage_.solids[solid].pairs, index);
  pair.a = pair.b = no_index;
  stage_.free_pairs.push_back(index);
  stage_.agenda.cancel(Agenda::Kind::pair, index);
}

} // namespace carom::detail
