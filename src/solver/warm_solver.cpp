#include "solver/warm_solver.hpp"

#include "solver/block_cholesky.hpp"

namespace carom::detail {

class WarmSolver::Method {
public:
  Method() = default;
  Method(const Method&) = delete;
  Method& operator=(const Method&) = delete;
  virtual ~Method() = default;

  virtual bool solve(std::vector<BlockRow>& rows, double tolerance, double ideal) = 0;
  virtual const double* change(Index body) const = 0;

  Index bodies = 0;
  double heaviest = 1;
  bool analysed = false;
};

namespace {

template <int N> class SpringMethod final : public WarmSolver::Method {
public:
  bool solve(std::vector<BlockRow>& rows, double tolerance, double ideal) override {
    load(rows);
    set_stiffness(first_stiffness * heaviest);
    budget_ = 200 + static_cast<int>(bodies / 4);
    double worst = infinity;
    for (int round = 0; round < most_rounds; ++round) {
      const double before = worst;
      const bool balanced = balance(worst <= tolerance ? ideal : tolerance / 2);
      worst = tighten();
      if (!balanced) worst = before <= tolerance ? worst : infinity;
      const bool slow = !(worst < before / 8);
      if (!balanced || worst <= ideal || (worst <= tolerance && (slow || refactored_))) break;
      if (!slow || worst <= tolerance) continue;
      if (stiffness_ < most_stiffness * heaviest) {
        set_stiffness(stiffness_ * 30);
        worst = infinity;
      } else if (!(worst < 0.9 * before)) {
        break;
      }
    }
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i].impulse = springs_[i].preload;
    return worst <= tolerance;
  }

  const double* change(Index body) const override { return change_[pattern_.column_of[body]].data(); }

private:
  using Column = std::array<double, N>;
  static constexpr int most_rounds = 40;
  static constexpr int most_setbacks = 4;
  /// In units of the heaviest mass. Stiffer springs need fewer rounds, and more steps in each.
  static constexpr double first_stiffness = 3e3;
  static constexpr double most_stiffness = 1e9;

  struct Spring {
    /// Columns. A row on one body has it twice, with nothing on the second.
    Index a = 0;
    Index b = 0;
    Index block = no_index;
    bool equality = false;
    /// As the factor has it.
    bool presses = false;
    Column on_a{};
    Column on_b{};
    double slack = 0;
    double preload = 0;
    /// What the change so far is measured from.
    double applied = 0;
    /// Of the slack, along the Newton step.
    double rate = 0;
    /// The speed that a unit impulse gives it.
    double response = 0;
  };

  static double speed(const Spring& spring, const std::vector<Column>& x) {
    double sum = 0;
    for (int k = 0; k < N; ++k) sum += spring.on_a[k] * x[spring.a][k] + spring.on_b[k] * x[spring.b][k];
    return sum;
  }
  static void push(const Spring& spring, double amount, std::vector<Column>& x) {
    for (int k = 0; k < N; ++k) x[spring.a][k] += spring.on_a[k] * amount;
    for (int k = 0; k < N; ++k) x[spring.b][k] += spring.on_b[k] * amount;
  }
  double force(const Spring& spring, double slack) const {
    const double pull_or_push = spring.preload - stiffness_ * slack;
    return spring.equality ? pull_or_push : std::max(0.0, pull_or_push);
  }

  bool take_rows(const std::vector<BlockRow>& rows) {
    springs_.clear();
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
      springs_.push_back(spring);
    }
    return true;
  }

  void load(const std::vector<BlockRow>& rows) {
    change_.assign(bodies, {});
    if (analysed && take_rows(rows)) return;
    edges_.clear();
    for (const BlockRow& row : rows) {
      const BlockPattern::Edge edge{row.a, row.b};
      if (row.a != no_index && row.b != no_index && (edges_.empty() || edges_.back() != edge)) edges_.push_back(edge);
    }

    pattern_.analyse(bodies, edges_);
    analysed = take_rows(rows);
  }

  /// Guesses that the springs with a preload press, and those that are compressed.
  void set_stiffness(double stiffness) {
    stiffness_ = stiffness;
    factor_.reset(pattern_);
    for (Spring& spring : springs_) {
      spring.presses = false;
      set_pressing(spring, spring.equality || spring.preload > 0 || spring.slack < 0);
    }
  }

  void set_pressing(Spring& spring, bool presses) {
    if (presses == spring.presses) return;
    spring.presses = presses;
    const double weight = presses ? stiffness_ : -stiffness_;
    factor_.add(spring.a, pattern_.start[spring.a], weight, spring.on_a.data(), spring.on_a.data());
    if (spring.block == no_index) return;
    factor_.add(spring.b, pattern_.start[spring.b], weight, spring.on_b.data(), spring.on_b.data());
    factor_.add(spring.a, spring.block, weight, spring.on_b.data(), spring.on_a.data());
  }

  /// How far, as a speed, a spring at this slack would be from pressing or not as the factor has it.
  double misjudged(const Spring& spring, double slack) const {
    if (spring.equality) return 0;
    if (!spring.presses) return spring.preload / stiffness_ - slack;
    return (stiffness_ * slack - spring.preload) * spring.response;
  }

  /// Finds the step to where the springs that the factor has would balance.
  void find_step() {
    factor_.factor();
    step_.resize(bodies);
    for (Index j = 0; j < bodies; ++j) {
      for (int k = 0; k < N; ++k) step_[j][k] = -change_[j][k];
    }
    for (const Spring& spring : springs_) {
      const double amount = (spring.presses ? spring.preload - stiffness_ * spring.slack : 0) - spring.applied;
      if (amount != 0) push(spring, amount, step_);
    }
    factor_.solve(step_);
    for (Spring& spring : springs_) spring.rate = speed(spring, step_);
  }

  void take_step(double length) {
    for (Index j = 0; j < bodies; ++j) {
      for (int k = 0; k < N; ++k) change_[j][k] += length * step_[j][k];
    }
    for (Spring& spring : springs_) spring.slack += length * spring.rate;
  }

  /// The length along `step_` at which the energy is least. Its slope is piecewise linear.
  double best_length() const {
    double along = 0;
    double squared = 0;
    for (Index j = 0; j < bodies; ++j) {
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
      for (const Spring& spring : springs_) {
        const double pressing = force(spring, spring.slack + length * spring.rate);
        slope -= (pressing - spring.applied) * spring.rate;
        bend += pressing != 0 ? stiffness_ * square(spring.rate) : 0;
      }
      const double correction = bend > 0 ? -slope / bend : 0;
      if (std::abs(correction) <= 1e-3 * length) break;
      (slope < 0 ? low : high) = length;
      length += correction;
      if (!(length > low && length < high)) length = (low + high) / 2;
    }
    return length;
  }

  /// Newton's method on the springs. Whole steps are far quicker but can cycle, so after some setbacks
  /// it goes only as far as the energy falls. False if it ran out of steps.
  bool balance(double tolerance) {

    refactored_ = false;
    std::size_t fewest = springs_.size() + 1;
    for (int setbacks = 0; budget_-- > 0;) {
      find_step();
      std::size_t wrong = 0;
      for (const Spring& spring : springs_) wrong += misjudged(spring, spring.slack + spring.rate) > tolerance ? 1 : 0;
      setbacks += wrong >= fewest ? 1 : 0;
      fewest = std::min(fewest, wrong);
      const bool careful = wrong > 0 && setbacks >= most_setbacks;
      take_step(careful ? best_length() : 1);

      if (wrong == 0) return true;
      refactored_ = true;
      for (Spring& spring : springs_) {
        if (misjudged(spring, spring.slack) > (careful ? 0 : tolerance / 8)) set_pressing(spring, !spring.presses);
      }
    }
    return false;
  }

  /// The springs' forces become their preloads. Returns the worst violation.
  double tighten() {
    double worst = 0;
    for (Spring& spring : springs_) {
      spring.preload = spring.presses ? force(spring, spring.slack) : 0;
      const double violation = spring.preload != 0 ? std::abs(spring.slack) : -spring.slack;
      worst = violation <= worst ? worst : violation; // a NaN stays
    }
    return worst;
  }

  BlockPattern pattern_;
  BlockCholesky<N> factor_;
  std::vector<BlockPattern::Edge> edges_;
  std::vector<Spring> springs_;
  std::vector<Column> change_;
  std::vector<Column> step_;
  double stiffness_ = 0;
  int budget_ = 0;

  bool refactored_ = false;
};

} // namespace

WarmSolver::WarmSolver(Index freedoms) {
  if (freedoms == 3) {
    method_ = std::make_unique<SpringMethod<3>>();
  } else {
    method_ = std::make_unique<SpringMethod<6>>();
  }
}
WarmSolver::~WarmSolver() = default;

void WarmSolver::start(Index bodies, double heaviest) {
  method_->bodies = bodies;
  method_->heaviest = heaviest;
  method_->analysed = false;
}

bool WarmSolver::solve(std::vector<BlockRow>& rows, double tolerance, double ideal) {
  return method_->solve(rows, tolerance, ideal);
}
const double* WarmSolver::change(Index body) const { return method_->change(body); }

} // namespace carom::detail
