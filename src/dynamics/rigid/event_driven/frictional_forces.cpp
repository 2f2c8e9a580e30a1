#include "dynamics/rigid/event_driven/frictional_forces.hpp"

#include "dynamics/rigid/event_driven/equilibrium.hpp"

namespace carom::detail {

bool FrictionalForces::add_friction(Index index, Constraint& constraint, const JacobianRow& row, Friction::Kind kind,
                                    Index normal) {
  Friction& friction = constraint.frictions[kind];
  const FrictionAxes axes(kind, row.normal, world_.dimension);
  const Vector slip = series_.slip_term(index, kind, 0);
  const bool slips = length(slip) > constraint.slow_slip;
  friction.mode = slips && axes.size() == 2 ? Friction::Mode::slips : Friction::Mode::creeps;
  problem_.cones.push_back(
      {normal, static_cast<Index>(problem_.rows.size()), slips ? 1 : axes.size(), friction.coefficient, !slips});
  Source& source = sources_.emplace_back(Source{&friction});
  const auto add = [&](const Vector& axis, double slack) {
    problem_.rows.emplace_back(world_.block_row(constraint, world_.friction_row(constraint, row, kind, axis))).slack =
        slack;
  };
  if (slips) {
    add(friction.heading = source.axes[0] = unit(slip), threshold::boundless);
    return true;
  }
  const Vector growth = series_.slip_term(index, kind, 1) / series_.unit();
  for (Index k = 0; k < axes.size(); ++k) add(source.axes[k] = axes[k], dot(axes[k], growth));
  return false;
}

bool FrictionalForces::solve(BlockProblem& problem, const WarmGoal& goal) {
  return solver_.solve(problem, goal) && solver_.friction_error() <= threshold::friction_errors;
}

std::size_t FrictionalForces::count_stirred(const BlockProblem& problem, double tolerance) const {
  const auto stirs = [&](Index index) {
    return std::abs(slack_after(problem.rows[index], solver_, world_.freedoms)) > threshold::stirring * tolerance;
  };
  std::size_t count = 0;
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    const BlockCone& cone = problem.cones[i];
    if (sources_[i].rests && (stirs(cone.normal) || stirs(cone.first) || stirs(cone.first + cone.count - 1))) ++count;
  }
  return count;
}

bool FrictionalForces::prefer_rest(Index bodies, const WarmGoal& goal, double least_pressing, bool solved) {
  const auto rests = [](const Source& source) { return source.rests; };
  const auto bears = [&](const BlockCone& cone) {
    return problem_.rows[cone.normal].impulse * problem_.rows[cone.normal].response() > least_pressing;
  };
  // What nothing presses is not pinched either.
  const bool worth_trying = solved ? std::any_of(problem_.cones.begin(), problem_.cones.end(), bears)
                                   : 2 * std::count_if(sources_.begin(), sources_.end(), rests) > std::ssize(sources_);
  if (!worth_trying || normals_.size() == 1) return false;
  std::size_t stirred = solved ? count_stirred(problem_, goal.tolerance) : sources_.size() + 1;
  if (stirred == 0) return false;
  Flags may_stick;
  for (const BlockCone& cone : problem_.cones)
    may_stick.push_back(problem_.rows[cone.first].slack != threshold::boundless);
  // Contacts that slip already may have to keep their load, as under a puck, or give it up, as on a block that is drawn
  // from a tower.
  std::vector<BlockProblem> starts{problem_};
  for (std::size_t i = 0; i < may_stick.size(); ++i) {
    if (may_stick[i]) continue;
    if (starts.size() == 1) starts.push_back(problem_);
    starts[0].rows[problem_.cones[i].normal].impulse = starts[0].rows[problem_.cones[i].first].impulse = 0;
  }
  bool found = false;
  for (BlockProblem& other : starts) {
    if (stirred == 0 || !Equilibrium(solver_, bodies, world_.freedoms).find(other, may_stick, goal, least_pressing))
      continue;
    for (std::size_t i = 0; i < may_stick.size(); ++i) other.cones[i].sticks = may_stick[i];
    if (!solve(other, goal) || count_stirred(other, goal.tolerance) >= stirred) continue;
    stirred = count_stirred(other, goal.tolerance);
    problem_ = std::move(other);
    found = true;
  }
  return found;
}

void FrictionalForces::take_frictions() {
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    const BlockCone& cone = problem_.cones[i];
    Friction& friction = *sources_[i].friction;
    friction.force = {};
    for (Index k = 0; k < cone.count; ++k)
      friction.force += sources_[i].axes[k] * problem_.rows[cone.first + k].impulse;
    if (problem_.rows[cone.first].slack == threshold::boundless) continue;
    if (cone.sticks || is_zero(friction.force)) {
      friction.mode = Friction::Mode::sticks;
    } else {
      friction.heading = -unit(friction.force);
    }
  }
}

bool FrictionalForces::find(Group& group, const std::vector<JacobianRow>& rows, const std::vector<Index>& candidates,
                            const std::vector<double>& openings, const Scales& scales) {
  problem_.clear();
  sources_.clear();
  normals_.clear();
  double round_off = 0;
  for (const Index i : candidates) {
    Constraint& constraint = group.constraints[i];
    normals_.push_back(static_cast<Index>(problem_.rows.size()));
    problem_.rows.emplace_back(world_.block_row(constraint, rows[i])).slack = openings[i];
    round_off = std::max(round_off, threshold::force_round_offs * epsilon * series_.speed_terms(i) / series_.unit());
    if (!constraint.has_friction()) continue;
    const Motion& a = world_.motion(constraint.a);
    const Motion& b = world_.motion(constraint.b);
    // It shapes the motion, so it is made of speeds that every frame agrees on, unless those are near to round-off.
    const double speed = length(b.velocity - a.velocity) + (length(a.spin) + length(b.spin)) * constraint.size;
    constraint.slow_slip =
        std::max(threshold::slip_noises * scales.noise,
                 world_.precision.slip * std::max(speed, std::sqrt(scales.acceleration * constraint.size)));
    bool slides = false;
    for (const Friction::Kind kind : friction_kinds) {
      if (kind == Friction::rolling && slides) {
        constraint.frictions[kind].mode = Friction::Mode::idles;
      } else if (constraint.frictions[kind].coefficient > 0) {
        slides = add_friction(i, constraint, rows[i], kind, normals_.back());
        sources_.back().rests =
            size_of(a.spin - b.spin) * constraint.size <= threshold::stirring * scales.noise &&
            size_of(series_.slip_term(i, Friction::sliding, 0)) <= threshold::stirring * scales.noise;
      }
    }
  }

  solver_.start(static_cast<Index>(group.bodies.size()), mass_range(world_, group.bodies).second);
  // What is left of the speeds makes redundant constraints disagree.
  const double accuracy = std::max(world_.precision.accuracy, threshold::finest);
  const double tolerance =
      accuracy / threshold::force_errors_an_accuracy * scales.acceleration + round_off + scales.noise / series_.unit();
  const WarmGoal goal{.tolerance = tolerance,
                      .ideal = tolerance / threshold::ideal_force_errors,
                      .friction_share = accuracy,
                      .friction_rounds = threshold::force_rounds,
                      .elastic_rounds = threshold::force_rounds};
  const bool solved = solve(problem_, goal);
  // A pressed contact may be squeezed as hard as rest needs, so the solver's round-off must be far from passing for
  // one.
  const double least_pressing = std::max(threshold::stirring * tolerance, world_.precision.slip * scales.acceleration);
  if (!prefer_rest(static_cast<Index>(group.bodies.size()), goal, least_pressing, solved) && !solved) return false;
  for (std::size_t k = 0; k < candidates.size(); ++k) {
    const BlockRow& row = problem_.rows[normals_[k]];
    const bool faint = !row.equality && row.impulse * row.response() <= tolerance / threshold::faint_forces;
    group.constraints[candidates[k]].force = faint ? 0 : row.impulse;
  }
  take_frictions();
  return true;
}

} // namespace carom::detail
