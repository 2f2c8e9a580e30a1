// The warm solver's springs between their bodies, and the factor of their stiffness.
#pragma once

#include "solver/linear/block_cholesky.hpp"
#include "solver/stepping/cone_spring.hpp"

namespace carom::detail {

template <int N> class SpringSystem {
public:
  using Column = std::array<double, N>;

  struct Spring {
    /// Columns. A row on one body has it twice, with nothing on the second.
    Index a = 0;
    Index b = 0;
    Index block = no_index;
    bool equality = false;
    bool in_cone = false;
    /// Its force is drag - weight × slack, with no limit either way.
    bool linear = false;
    /// As the factor has it.
    bool presses = false;
    Column on_a{};
    Column on_b{};
    double slack = 0;
    double preload = 0;
    /// What the change so far is measured from.
    double applied = 0;
    /// Its force while it does not press, which is not zero if it slides.
    double drag = 0;
    double weight = 0;
    /// For `Admm`: the slack that it is drawn to, and how far that last moved.
    double target = 0;
    double moved = 0;
    /// Of the slack, along the Newton step.
    double rate = 0;
    /// The speed that a unit impulse gives it.
    double response = 0;

    double linear_force(double at) const { return weight == 0 ? drag : drag - weight * at; }
  };

  std::vector<Spring> springs;
  /// The problem's, and then one for each box.
  std::vector<ConeSpring> cones;
  double stiffness = 0;

  /// The pattern of the last problem serves again if it can, and `anew` is false.
  void load(const BlockProblem& problem, Index bodies, bool anew) {
    change_.assign(bodies, {});
    if (anew || !take_rows(problem.rows)) {
      edges_.clear();
      for (const BlockRow& row : problem.rows) {
        const BlockPattern::Edge edge{row.a, row.b};
        if (row.a != no_index && row.b != no_index && (edges_.empty() || edges_.back() != edge)) edges_.push_back(edge);
      }
      pattern_.analyse(bodies, edges_);
      take_rows(problem.rows);
    }
    cones.clear();
    for (const BlockCone& given : problem.cones) cones.push_back({given});
    for (Index i = 0; i < problem.rows.size(); ++i) {
      const BlockRow& row = problem.rows[i];
      if (row.is_box()) cones.push_back({{.normal = i, .first = i, .sticks = row.seems_to_hold()}, row.bound});
    }
    for (ConeSpring& cone : cones) {
      for (Index i = cone.first; i < cone.first + cone.count; ++i) {
        springs[i].in_cone = true;
        cone.response = std::max(cone.response, springs[i].response);
      }
    }
  }

  const double* change(Index body) const { return change_[pattern_.column_of[body]].data(); }

  double force(const Spring& spring, double slack) const {
    const double pull_or_push = spring.preload - stiffness * slack;
    return spring.equality ? pull_or_push : std::max(0.0, pull_or_push);
  }

  Flat of(const ConeSpring& cone, double Spring::* value) const {
    return {springs[cone.first].*value, cone.count == 2 ? springs[cone.first + 1].*value : 0};
  }

  void set(const ConeSpring& cone, double Spring::* value, const Flat& to) {
    springs[cone.first].*value = to.x;
    if (cone.count == 2) springs[cone.first + 1].*value = to.y;
  }

  /// The force that it would give with no limit, this far along the Newton step.
  Flat trial(const ConeSpring& cone, double length) const {
    return of(cone, &Spring::preload) - (of(cone, &Spring::slack) - of(cone, &Spring::rate) * -length) * stiffness;
  }

  /// Takes every spring out of the factor, but for the linear ones.
  void reset(double new_stiffness) {
    stiffness = new_stiffness;
    factor_.reset(pattern_);
    for (Spring& spring : springs) {
      spring.presses = false;
      if (spring.linear && spring.weight > 0) add(spring, spring.on_a, spring.on_b, spring.weight);
    }
    for (ConeSpring& cone : cones) cone.side_stiffness = 0;
  }

  void set_pressing(Spring& spring, bool presses) {
    if (presses == spring.presses) return;
    spring.presses = presses;
    add(spring, spring.on_a, spring.on_b, presses ? stiffness : -stiffness);
  }

  /// One that slides takes its heading from where it now is.
  void set_sticking(ConeSpring& cone, bool sticks) {
    cone.sticks = sticks;
    for (Index i = cone.first; i < cone.first + cone.count; ++i) set_pressing(springs[i], sticks);
    const Flat pull = trial(cone, 0);
    const double size = pull.size();
    if (size > 0) cone.heading = {pull.x / size, pull.y / size};
    if (!sticks) set(cone, &Spring::drag, cone.heading * cone.limit);
    if (cone.count == 1) return;

    // A stiffness that is a little stale only slows the last digits, and spares the factor.
    const double due = sticks || cone.limit == 0 ? 0 : stiffness * cone.limit / std::max(size, cone.limit);
    const double skew = square(dot(cone.heading, cone.side)) * cone.side_stiffness;
    const double slight = 0.02 * (due + 1 / cone.response);
    if (std::abs(due - cone.side_stiffness) <= slight && skew <= slight / 16) return;
    add_side(cone, -1);
    cone.side = cone.heading.across();
    cone.side_stiffness = due;
    add_side(cone, 1);
  }

  /// Finds the step to where the springs that the factor has would balance.
  void find_step() {
    factor_.factor();
    step_.resize(change_.size());
    for (std::size_t j = 0; j < step_.size(); ++j) {
      for (int k = 0; k < N; ++k) step_[j][k] = -change_[j][k];
    }
    for (const Spring& spring : springs) {
      const double amount =
          (spring.presses ? spring.preload - stiffness * spring.slack : spring.linear_force(spring.slack)) -
          spring.applied;
      if (amount == 0) continue;
      for (int k = 0; k < N; ++k) step_[spring.a][k] += spring.on_a[k] * amount;
      for (int k = 0; k < N; ++k) step_[spring.b][k] += spring.on_b[k] * amount;
    }
    factor_.solve(step_);
    for (Spring& spring : springs) {
      double sum = 0;
      for (int k = 0; k < N; ++k) sum += spring.on_a[k] * step_[spring.a][k] + spring.on_b[k] * step_[spring.b][k];
      spring.rate = sum;
    }
  }

  void take_step(double length) {
    for (std::size_t j = 0; j < step_.size(); ++j) {
      for (int k = 0; k < N; ++k) change_[j][k] += length * step_[j][k];
    }
    for (Spring& spring : springs) spring.slack += length * spring.rate;
  }

  /// The length along the step at which the energy is least.
  double best_length() const {
    double along = 0;
    double squared = 0;
    for (std::size_t j = 0; j < step_.size(); ++j) {
      for (int k = 0; k < N; ++k) {
        along += change_[j][k] * step_[j][k];
        squared += square(step_[j][k]);
      }
    }
    double low = 0;
    double high = infinity;
    double length = 1;
    for (int tries = 0; tries < 30; ++tries) {
      double slope = along + length * squared;
      double bend = squared;
      add_springs_at(length, slope, bend);
      const double correction = bend > 0 ? -slope / bend : 0;
      if (std::abs(correction) <= 1e-3 * length) break;
      (slope < 0 ? low : high) = length;
      length += correction;
      if (!(length > low && length < high)) length = (low + high) / 2;
    }
    return length;
  }

private:
  bool take_rows(const std::vector<BlockRow>& rows) {
    springs.clear();
    for (const BlockRow& row : rows) {
      Spring spring{.equality = row.equality, .slack = row.slack, .preload = row.impulse, .applied = row.impulse};
      const bool both = row.a != no_index && row.b != no_index;
      const bool a_first = both ? pattern_.column_of[row.a] < pattern_.column_of[row.b] : row.a != no_index;
      spring.a = pattern_.column_of[a_first ? row.a : row.b];
      spring.b = both ? pattern_.column_of[a_first ? row.b : row.a] : spring.a;
      std::copy_n((a_first ? row.on_a : row.on_b).begin(), N, spring.on_a.begin());
      if (both) std::copy_n((a_first ? row.on_b : row.on_a).begin(), N, spring.on_b.begin());
      if (both) spring.block = pattern_.find(spring.a, spring.b);
      if (both && spring.block == no_index) return false;
      for (int k = 0; k < N; ++k) spring.response += square(spring.on_a[k]) + square(spring.on_b[k]);
      springs.push_back(spring);
    }
    return true;
  }

  /// Adds a row between the spring's bodies.
  void add(const Spring& spring, const Column& on_a, const Column& on_b, double weight) {
    factor_.add(spring.a, pattern_.start[spring.a], weight, on_a.data(), on_a.data());
    if (spring.block == no_index) return;
    factor_.add(spring.b, pattern_.start[spring.b], weight, on_b.data(), on_b.data());
    factor_.add(spring.a, spring.block, weight, on_b.data(), on_a.data());
  }

  void add_side(const ConeSpring& cone, double sign) {
    if (cone.side_stiffness == 0) return;
    const Spring& x = springs[cone.first];
    const Spring& y = springs[cone.first + 1];
    Column on_a;
    Column on_b;
    for (int k = 0; k < N; ++k) {
      on_a[k] = dot(cone.side, {x.on_a[k], y.on_a[k]});
      on_b[k] = dot(cone.side, {x.on_b[k], y.on_b[k]});
    }
    add(x, on_a, on_b, sign * cone.side_stiffness);
  }

  /// Adds their share of the energy's first two derivatives along the step.
  void add_springs_at(double length, double& slope, double& bend) const {
    for (const Spring& spring : springs) {
      if (spring.linear) {
        slope -= (spring.linear_force(spring.slack + length * spring.rate) - spring.applied) * spring.rate;
        bend += spring.weight * square(spring.rate);
      }
      if (spring.in_cone) continue;
      const double pressing = force(spring, spring.slack + length * spring.rate);
      slope -= (pressing - spring.applied) * spring.rate;
      bend += pressing != 0 ? stiffness * square(spring.rate) : 0;
    }
    for (const ConeSpring& cone : cones) {
      const Flat pull = trial(cone, length);
      slope -= dot(cone.force(pull) - of(cone, &Spring::applied), of(cone, &Spring::rate));
      bend += stiffness * cone.bend(pull, of(cone, &Spring::rate));
    }
  }

  BlockPattern pattern_;
  BlockCholesky<N> factor_;
  std::vector<BlockPattern::Edge> edges_;
  std::vector<Column> change_;
  std::vector<Column> step_;
};

} // namespace carom::detail
