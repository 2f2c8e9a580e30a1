#include "dynamics/rigid/gathering.hpp"

#include "dynamics/rigid/soft.hpp"
#include "geometry/piece_touch.hpp"
#include "geometry/seams.hpp"
#include "text/words.hpp"

namespace carom::detail {
namespace {

/// The scene may start at the limit of overlap, and then sink a little.
Closeness closeness_in_run(double touch, double size) {
  return {touch, std::max(1.5 * tolerance::overlap * size, 4 * touch)};
}

/// Three contacts hold a face. The solver takes the last for those, so they must not be near to one line.
void put_widest_triangle_last(std::span<Touch<double>> touches) {
  const auto take = [&](auto measure) {
    const auto less = [&](const Touch<double>& p, const Touch<double>& q) {
      return measure(p.point) < measure(q.point);
    };
    std::swap(*std::max_element(touches.begin(), touches.end(), less), touches.back());
    const Vector taken = touches.back().point;
    touches = touches.first(touches.size() - 1);
    return taken;
  };
  const Vector any = touches[0].point;
  const Vector first = take([&](const Vector& point) { return length_squared(point - any); });
  const Vector second = take([&](const Vector& point) { return length_squared(point - first); });
  take([&](const Vector& point) { return length_squared(cross(point - first, second - first)); });
}

} // namespace

Gathering::Gathering(Stage& stage) : stage_(stage) {
  for (const Solid& solid : stage.solids) pieces_.push_back({solid.own.core, solid.body, solid.own.radius});
}

/// Past the middle, the bodies would be pushed on through each other.
void Gathering::check_soft_depth(const Pair& pair, double depth) const {
  const Solid& a = stage_.solids[pair.a];
  const Solid& b = stage_.solids[pair.b];
  if (depth <= std::clamp(0.49 * (a.thickness + b.thickness), pair.size / 16, pair.size)) return;
  refuse("at time {}, the soft bodies {} and {} are pressed right into each other. Raise the \"stiffness\", or leave "
         "them room.",
         to_double(stage_.now), in_quotes(stage_.model->name(a.body)), in_quotes(stage_.model->name(b.body)));
}

bool Gathering::add_touches(Index index, bool near_misses) {
  Pair& pair = stage_.pairs[index];
  pair.floor = -infinity;
  Margins margins = stage_.margins(pair);
  const double near_miss = std::max(margins.touch, stage_.precision.near_miss * pair.size);
  if (stage_.rough_gap(pair) > near_miss + stage_.solids[pair.a].own.hair) return false;
  const ConvexPair placed = stage_.placed(pair);
  const double gap = placed.separations(separations_).gap;
  if (gap > near_miss) return false;
  if (gap > margins.touch) {
    had_near_miss_ = true;
    if (!near_misses) return false;
    margins.touch = near_miss;
  }
  if (stage_.soft) check_soft_depth(pair, -gap);

  Piece<double>& a = pieces_[pair.a];
  Piece<double>& b = pieces_[pair.b];
  placed.a.copy_to(a);
  placed.b.copy_to(b);
  if (placed.a.hair > 0) a.radius = placed.radii() - placed.b.radius;
  if (placed.b.hair > 0) b.radius = 0;
  const Closeness near = closeness_in_run(margins.touch, pair.size);
  const auto touch = stage_.soft ? touch_soft_pieces<double> : touch_pieces<double>;
  const std::size_t first = touches_.size();
  if (is_zero(pair.shift)) {
    touch(a, b, near, touches_);
  } else {
    touch(a, b.shifted(pair.shift), near, touches_);
  }
  for (std::size_t i = first; i < touches_.size(); ++i) {
    touches_[i].a = pair.a;
    touches_[i].b = pair.b;
    touches_[i].shift = pair.shift;
    touches_[i].tolerance = margins.touch;
  }
  if (stage_.dimension == 3 && touches_.size() > first + 3)
    put_widest_triangle_last(std::span(touches_).subspan(first));
  if (touches_.size() > first) pairs_.push_back(index);
  return touches_.size() > first;
}

Tie Gathering::tie_of(const Touch<double>& touch) {
  const auto is_its = [&](const Pair& pair) {
    return pair.a == touch.a && pair.b == touch.b && pair.shift == touch.shift;
  };
  while (!is_its(stage_.pairs[pairs_[next_pair_]])) ++next_pair_;
  const Index pair = pairs_[next_pair_];
  const Vector normal = unit(touch.direction);
  const ConvexPair placed = stage_.placed(stage_.pairs[pair]);
  const std::optional<Feature> feature =
      placed.has_mesh() && !placed.has_plane()
          ? space_.feature_at(placed, touch.point, normal,
                              {touch.tolerance, closeness_in_run(touch.tolerance, stage_.pairs[pair].size).overlap +
                                                    std::abs(touch.gap)})
          : placed.feature_at(touch.point, normal, touch.gap, 2 * touch.tolerance + std::abs(touch.gap) / 8);
  return feature ? stage_.contact(pair, *feature) : stage_.passing_contact(pair, touch.point, normal, touch.gap);
}

/// A pin lies all but in line with the contacts beside it, and would leave its face at the least slide. So
/// it is kept only where it lies deeper than all of them, or closes. A soft one would be a spring that comes and goes.
void Gathering::drop_idle_pins(std::vector<Tie>& ties) {
  const auto is_pin = [](const Tie& tie) { return tie.feature && tie.feature->is_pin(); };
  if (std::none_of(ties.begin(), ties.end(), is_pin)) return;
  std::map<Index, double> lowest;
  for (const Tie& tie : ties) {
    if (!tie.is_contact() || is_pin(tie)) continue;
    double& gap = lowest.try_emplace(tie.source, infinity).first->second;
    gap = std::min(gap, stage_.row(tie).gap);
  }
  std::erase_if(ties, [&](const Tie& tie) {
    if (!is_pin(tie) || !lowest.contains(tie.source)) return false;
    if (stage_.soft) return true;
    const Row row = stage_.row(tie);
    const double still = stage_.precision.accuracy * row.speed_terms(stage_.motion(tie.a), stage_.motion(tie.b));
    return row.gap > lowest[tie.source] - stage_.margins(tie).sink / 4 && stage_.speed(tie, row) >= -still;
  });
}

bool Gathering::gather(Index body, Group& group, bool near_misses) {
  group.clear();
  touches_.clear();
  pairs_.clear();
  next_pair_ = 0;
  had_near_miss_ = false;
  group.add_island_of(stage_, body);
  for (Index slot = 0; slot < group.bodies.size(); ++slot) {
    const Index member = group.bodies[slot];
    group.add_links_of(stage_, member);
    stage_.for_each_pair(member, [&](Index pair, Index other) {
      const Mover& mover = stage_.movers[other];
      const bool done = group.has(stage_, other) && mover.slot < slot;
      if (!done && mover.reach == 0 && add_touches(pair, near_misses)) group.add_island_of(stage_, other);
    });
  }
  if (std::any_of(touches_.begin(), touches_.end(),
                  [](const Touch<double>& touch) { return is_zero(touch.direction); })) {
    return false;
  }
  if (touches_.size() > 1 || (!touches_.empty() && !touches_[0].choices.empty())) {
    Seams<double>(pieces_, stage_.model->wholes(), touches_).hide();
  }
  for (const Touch<double>& touch : touches_) group.ties.push_back(tie_of(touch));
  drop_idle_pins(group.ties);
  if (stage_.soft) continue_soft_contacts(group);
  return true;
}

/// A contact's past goes to the nearest of its pair's new contacts, since its feature may have changed.
void Gathering::continue_soft_contacts(Group& group) {
  const auto point_of = [this](const Tie& tie) { return stage_.result_of(tie, stage_.row(tie)).point; };
  std::multimap<Index, Tie*> heirs;
  for (Tie& tie : group.ties) {
    if (tie.role != Tie::Role::contact) continue;
    tie.role = Tie::Role::soft;
    tie.compression.speed_before = stage_.speed(tie, stage_.row(tie));
    const double depth = -stage_.row(tie).gap;
    if (depth > stage_.margins(tie).touch && stage_.now != Instant(stage_.model->scene().time))
      tie.compression.pardon = depth;
    heirs.emplace(tie.source, &tie);
  }
  ended_.clear();
  for (const Index body : group.bodies) {
    stage_.add_soft_impulses(body);
    for (const Tie& old : stage_.islands[body].ties) {
      if (old.role != Tie::Role::soft) continue;
      const auto [first, end] = heirs.equal_range(old.source);
      const auto distance = [&](const auto& heir) { return length(point_of(*heir.second) - point_of(old)); };
      const auto heir =
          std::min_element(first, end, [&](const auto& p, const auto& q) { return distance(p) < distance(q); });
      // A point lies midway through the overlap that counts, so it shifts with what is pardoned or set.
      if (heir != end && distance(*heir) < old.size / 8 + old.compression.pardon + old.compression.peak) {
        Tie& tie = *heir->second;
        const double counted =
            -stage_.row(old).gap + (old.compression.phase == Compression::Phase::set ? old.compression.peak : 0);
        const double pardon = -stage_.row(tie).gap - std::max(0.0, counted);
        tie.compression = old.compression;
        tie.compression.pardon = pardon > stage_.margins(tie).touch ? pardon : 0;
        heirs.erase(heir);
      } else if (old.compression.impulse > 0) {
        ended_.push_back(stage_.result_of(old, stage_.row(old)));
        ended_.back().impulse = old.compression.impulse;
        ended_.back().before = old.compression.speed_before;
      }
    }
  }
  for (Tie& tie : group.ties) {
    if (tie.role != Tie::Role::soft) continue;
    tie.rest -= tie.compression.pardon;
    choose_phase(stage_, tie, stage_.row(tie));
  }
}

} // namespace carom::detail
