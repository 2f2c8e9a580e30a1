#include "dynamics/rigid/collision/sensor_watch.hpp"

#include "collision/manifold/casts.hpp"

#include <algorithm>

namespace carom::detail {

namespace {

/// Of the smaller body's size: the shortest step. A graze that is shorter than this may be missed.
constexpr double least_sensor_step = 0.005;
constexpr int sensor_bisections = 48;

} // namespace

std::vector<SensorWatch::Partner> SensorWatch::partners_of(Index body) const {
  std::vector<std::pair<Index, Index>> listed;
  world_.for_each_pair_of_any_role(body, [&](Index index, Index other) {
    const ContactPair& pair = world_.pairs[index];
    if (pair.role == ContactPair::Role::sensor && world_.watcher_of(pair) == body) listed.emplace_back(other, index);
  });
  std::stable_sort(listed.begin(), listed.end(), [](const auto& p, const auto& q) { return p.first < q.first; });
  const std::vector<Index>& sensed = world_.bodies[body].sensed;
  std::vector<Partner> partners;
  for (const auto& [other, pair] : listed) {
    if (partners.empty() || partners.back().body != other)
      partners.push_back({other, {}, std::binary_search(sensed.begin(), sensed.end(), world_.bodies[other].id)});
    partners.back().pairs.push_back(pair);
  }
  return partners;
}

ConvexPair SensorWatch::placed_at(const ContactPair& pair, const Instant& time) {
  for (std::size_t end = 0; end < 2; ++end) {
    const Collider& collider = world_.collider_of(pair, end == 0 ? pair.a : pair.b);
    pieces_.at(end).take_form_of(collider.own);
    pieces_.at(end).place(collider.own,
                          Motion::of(world_.bodies[collider.body].path.state_at(time, world_.dimension)).pose);
  }
  return {pieces_[0], pieces_[1], pair.shift};
}

/// What touches is inside. It leaves at twice the gap, so that round-off makes no passages.
double SensorWatch::clearance(const Partner& partner, const Instant& time) {
  double least = infinity;
  for (const Index index : partner.pairs) {
    const ContactPair& pair = world_.pairs[index];
    least = std::min(least, placed_at(pair, time).separations(separations_).gap -
                                world_.margins(pair).touch * (partner.is_inside ? 2 : 1));
  }
  return least;
}

ContactResult SensorWatch::passage_of(Index body, const Partner& partner) {
  ContactResult passage{.a = world_.bodies[body].id,
                        .b = world_.bodies[partner.body].id,
                        .point = world_.model->wrapped(world_.motion(body).position),
                        .passage = partner.is_inside ? Passage::enter : Passage::leave};
  double least = infinity;
  for (const Index index : partner.pairs) {
    const ContactPair& pair = world_.pairs[index];
    const ConvexPair placed = placed_at(pair, world_.now);
    const PieceGap gap = gap_of(placed);
    if (gap.width >= least) continue;
    least = gap.width;
    passage.point = world_.model->wrapped(facing_point(placed, gap));
    passage.normal = world_.bodies_of(pair)[0] == body ? gap.normal : -gap.normal;
  }
  return passage;
}

Instant SensorWatch::next_look(Index body, const Partner& partner) {
  const ContactPair& pair = world_.pairs[partner.pairs[0]];
  const double step = std::max(std::abs(clearance(partner, world_.now)), least_sensor_step * pair.size);
  const double apart = length(world_.motion(body).position - world_.motion(partner.body).position) + length(pair.shift);
  double wait = infinity;
  for (const Index member : {body, partner.body}) {
    const BodySim& sim = world_.bodies[member];
    const double arm = sim.arm < infinity ? sim.arm : apart + step + pair.size;
    wait = std::min({wait, sim.path.time_within(world_.now, step / 2, arm), elapsed(world_.now, sim.path.end)});
  }
  const auto has_passed = [&](double time) {
    return (clearance(partner, later(world_.now, time)) <= 0) != partner.is_inside;
  };
  if (!(wait > 0) || later(world_.now, wait) == never) return never; // a new path brings a new look
  if (!has_passed(wait)) return later(world_.now, wait);
  double before = 0;
  for (int count = 0; count < sensor_bisections; ++count) {
    const double middle = (before + wait) / 2;
    (has_passed(middle) ? wait : before) = middle;
  }
  return later(world_.now, wait);
}

void SensorWatch::look(Index body, std::vector<ContactResult>& passages) {
  std::vector<Partner> partners = partners_of(body);
  std::vector<Index> inside;
  Instant next = never;
  for (const Index id : world_.bodies[body].sensed) {
    const auto is_it = [&](const Partner& partner) { return world_.bodies[partner.body].id == id; };
    if (std::any_of(partners.begin(), partners.end(), is_it)) continue;
    // It was placed elsewhere, or a pocket took it.
    if (world_.model->bodies().has(id) || world_.model->is_wall(id))
      passages.push_back({.a = world_.bodies[body].id,
                          .b = id,
                          .point = world_.model->wrapped(world_.motion(body).position),
                          .passage = Passage::leave});
  }
  for (Partner& partner : partners) {
    if ((clearance(partner, world_.now) <= 0) != partner.is_inside) {
      partner.is_inside = !partner.is_inside;
      passages.push_back(passage_of(body, partner));
    }
    if (partner.is_inside) inside.push_back(static_cast<Index>(world_.bodies[partner.body].id));
    next = std::min(next, next_look(body, partner));
  }
  world_.bodies[body].sensed = std::move(inside);
  world_.events.set(EventQueue::Kind::passage, body, next);
}

} // namespace carom::detail
