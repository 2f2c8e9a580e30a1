#include "dynamics/rigid/collision/facet_scout.hpp"

#include "collision/manifold/facet_gaps.hpp"
#include "dynamics/rigid/state/thresholds.hpp"

#include <algorithm>

namespace carom::detail {

namespace {

/// Besides those that it touches, each look pairs a collider with so many more facets that come next.
constexpr std::size_t next_facets = 2;
/// Steps towards a node, each of which cannot pass it.
constexpr int steps_to_a_branch = 2;
constexpr int steps_to_a_facet = 3;
/// Of a size: a facet is kept until it is this far, since a lasting contact may still name it. A piece that is no ball
/// is paired from there on too, because the bounds on its turning are loose.
constexpr double kept_share = 0.01;
/// Of the widest turn: the window for a body that only spins.
constexpr double turns_a_window = 16;

/// A collider's motion through a window of time, from 0 to 1, in a mesh's frame.
struct Approach {
  const FacetGaps& gaps;
  Series<Vector> centre;
  /// Bounds on the centre's acceleration, and on how fast turning moves the ball's centre and the piece's surface.
  double acceleration = 0;
  double ball_swing = 0;
  double piece_swing = 0;
  /// The gap that counts as reached, and a wider one that counts at the start.
  double reached = 0;
  double near = 0;

  double time_to_close(double gap, double closing) const {
    if (gap <= 0) return 0;
    const double root = std::sqrt(square(closing) + 2 * acceleration * gap);
    if (closing > 0) return 2 * gap / (closing + root);
    return acceleration > 0 ? (root - closing) / acceleration : infinity;
  }

  /// The node is not reached before this, given that it is not before `time`.
  double earliest(const Facets::Node& node, double time) const {
    for (int step = 0; step < (node.facet == no_index ? steps_to_a_branch : steps_to_a_facet); ++step) {
      const Vector velocity = centre.slope_at(time);
      double wait = 0;
      double widest = -infinity;
      gaps.for_each_gap(node, centre.at(time), [&](const FacetGaps::Gap& gap) {
        const double closing = -dot(velocity, gap.direction);
        wait = std::max(wait, time_to_close(gap.to_ball - reached - ball_swing * time, closing + ball_swing));
        if (gap.to_piece > gap.to_ball)
          wait = std::max(wait, time_to_close(gap.to_piece - reached - piece_swing * time, closing + piece_swing));
        widest = std::max(widest, gap.to_piece);
        return time + wait < 1 || widest <= near;
      });
      if (wait == 0 || (time == 0 && widest <= near)) break;
      time += wait;
      if (!(time < 1)) return infinity;
    }
    return time;
  }
};

} // namespace

FacetScout::Ends FacetScout::ends_of(Index scout) {
  const ContactPair& pair = world_.pairs[scout];
  const bool is_a = world_.colliders[pair.a].own.core == Core::mesh;
  Ends ends{is_a ? pair.a : pair.b, is_a ? pair.b : pair.a, {}};
  ends.pose = world_.motion(world_.colliders[ends.mesh].body).pose;
  ends.pose.origin += is_a ? -pair.shift : pair.shift;
  return ends;
}

/// All that an event may take as touching.
double FacetScout::least_gap(const ContactPair& pair) {
  return threshold::closed_gap * std::max(world_.precision.near_miss * pair.size, world_.margins(pair).touch);
}

std::vector<Index> FacetScout::paired_facets(Index scout, const Ends& ends) const {
  const ContactPair& whole = world_.pairs[scout];
  std::vector<Index> found;
  for (const Index index : world_.colliders[ends.mover].pairs) {
    const ContactPair& pair = world_.pairs[index];
    if (index != scout && pair.a == whole.a && pair.b == whole.b && pair.shift == whole.shift) found.push_back(index);
  }
  return found;
}

void FacetScout::renew_pairs(Index scout, const Ends& ends, double far) {
  const Facets& facets = *world_.colliders[ends.mesh].own.facets;
  const FacetGaps gaps(facets, ends.pose, world_.placed(ends.mover));
  std::sort(wanted_.begin(), wanted_.end());
  Flags known(wanted_.size(), 0);
  for (const Index index : paired_facets(scout, ends)) {
    const ContactPair& pair = world_.pairs[index];
    const auto place = std::lower_bound(wanted_.begin(), wanted_.end(), pair.facet);
    if (place != wanted_.end() && *place == pair.facet) {
      known[place - wanted_.begin()] = 1;
    } else if (!pair.in_step && gaps.gap(facets.leaf(pair.facet)) > far) {
      world_.remove_pair(index);
    }
  }
  for (std::size_t k = 0; k < wanted_.size(); ++k) {
    if (known[k]) continue;
    const ContactPair& whole = world_.pairs[scout];
    world_.introduce({.a = whole.a, .b = whole.b, .shift = whole.shift, .size = whole.size, .facet = wanted_[k]});
  }
}

void FacetScout::cover(Index scout, double reach) {
  const Ends ends = ends_of(scout);
  const double within = reach + 2 * least_gap(world_.pairs[scout]);
  wanted_.clear();
  FacetGaps(*world_.colliders[ends.mesh].own.facets, ends.pose, world_.placed(ends.mover))
      .for_each_within(within, [this](Index facet) { wanted_.push_back(facet); });
  renew_pairs(scout, ends, 2 * within + kept_share * world_.pairs[scout].size);
}

double FacetScout::choose_window(const Ends& ends) {
  const Collider& mover = world_.colliders[ends.mover];
  const Path& own = world_.bodies[mover.body].path;
  const Path& other = world_.bodies[world_.colliders[ends.mesh].body].path;
  const Motion& motion = world_.motion(mover.body);
  const Motion& mesh = world_.motion(world_.colliders[ends.mesh].body);
  double window =
      std::min({elapsed(world_.now, own.end), threshold::widest_turn / size_of(mesh.spin),
                time_to_cover(world_.colliders[ends.mesh].bound + mover.bound, size_of(motion.velocity - mesh.velocity),
                              size_of(own.acceleration_at(world_.now)))});
  if (other.shake.acts()) window = std::min(window, threshold::widest_turn / other.shake.rate());
  if (world_.bodies[mover.body].arm == 0) return window;
  const double spin_up = own.end == never ? size_of(own.spin.term_or_zero(1)) : 0;
  return std::min(window, time_to_cover(turns_a_window * threshold::widest_turn, size_of(motion.spin), spin_up));
}

void FacetScout::look(Index scout) {
  const Ends ends = ends_of(scout);
  const Index body = world_.colliders[ends.mover].body;
  const BodySim& sim = world_.bodies[body];
  const BodySim& mesh = world_.bodies[world_.colliders[ends.mesh].body];
  const bool steps = world_.is_stepping(body);
  const double window = steps && mesh.path.is_still() ? infinity : choose_window(ends);
  if (!(window > 0 && window < infinity)) {
    if (!steps) cover(scout, 0);
    world_.look_again(scout, never);
    return;
  }

  const Convex& piece = world_.placed(ends.mover);
  const FacetGaps gaps(*world_.colliders[ends.mesh].own.facets, ends.pose, piece);
  sim.path.sweep(world_.now, window, mover_sweep_);
  mesh.path.sweep(world_.now, window, mesh_sweep_);
  const Vector own_centre = piece.bounds().centre() - sim.motion.position;
  Series<Vector> offset = mover_sweep_.position;
  offset.add(mesh_sweep_.position, -1);
  offset[0] = sim.motion.position + own_centre - ends.pose.origin;
  mesh_sweep_.follow_axes(ends.pose, 3, 1, 0);
  Approach approach{gaps, {}};
  for (int axis = 0; axis < 3; ++axis) {
    const Series<double> part = dot(mesh_sweep_.axes[axis], offset);
    approach.centre.degree = std::max(approach.centre.degree, part.degree);
    for (int k = 0; k <= part.degree; ++k) approach.centre[k][axis] = part[k];
  }
  for (int k = 2; k <= approach.centre.degree; ++k) approach.acceleration += k * (k - 1) * length(approach.centre[k]);
  approach.ball_swing = sim.arm > 0 ? mover_sweep_.turn() * length(own_centre) : 0;
  approach.piece_swing =
      approach.ball_swing + (mover_sweep_.turn() + mesh_sweep_.turn()) * (gaps.bound() - piece.radius);
  const double size = world_.pairs[scout].size;
  approach.reached = least_gap(world_.pairs[scout]) + sim.reach;
  approach.near = 2 * approach.reached + (approach.piece_swing > 0 ? kept_share * size : 0);

  wanted_.clear();
  std::size_t ahead = 0;
  double next = 1;
  const std::vector<Index> paired = paired_facets(scout, ends);
  world_.colliders[ends.mesh].own.facets->best_first(
      [&](const Facets::Node& node, double time) { return approach.earliest(node, time); },
      [&](Index facet, double time) {
        const auto is_its = [&](Index pair) { return world_.pairs[pair].facet == facet; };
        if (time > 0 && std::none_of(paired.begin(), paired.end(), is_its) && ahead++ == next_facets) {
          next = time;
          return false;
        }
        wanted_.push_back(facet);
        return true;
      });
  renew_pairs(scout, ends, approach.near + kept_share * size);
  const bool is_last = next == 1 && window >= elapsed(world_.now, sim.path.end); // a new path brings a new look
  world_.look_again(scout, is_last ? never : later(world_.now, next * window));
}

} // namespace carom::detail
