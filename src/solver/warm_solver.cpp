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

long g_factors, g_solves, g_calls, g_analyses;
extern long g_halvings, g_events[6]; struct Dump { ~Dump() { if (getenv("STAT")) fprintf(stderr, "calls %ld analyses %ld factors %ld solves %ld halvings %ld events %ld %ld %ld %ld %ld %ld\n", g_calls, g_analyses, g_factors, g_solves, g_halvings, g_events[0], g_events[1], g_events[2], g_events[3], g_events[4], g_events[5]); } } g_dump;
double knob(const char* name, double usual) { const char* v = getenv(name); return v ? atof(v) : usual; }

namespace {

template <int N> class SpringMethod final : public WarmSolver::Method {
public:
  bool solve(std::vector<BlockRow>& rows, double tolerance, double ideal) override {
    static const double first_stiffness = knob("K0", 1e4), growth = knob("KG", 30);
    static const int sweeps = knob("SW", 10);
    ++g_calls;
    load(rows);
    for (int sweep = 0; sweep < sweeps && springs_.size() > 16; ++sweep) relax();
    stiffness_ = first_stiffness * heaviest;
    forget_factor();
    budget_ = 200 + static_cast<int>(bodies / 4);
    double worst = infinity;
    for (int round = 0; round < most_rounds && budget_ > 0; ++round) {
      const double before = worst;
      const bool settled = balance(tolerance);
      worst = tighten();
      const bool slow = !(worst < before / 8);
      if (!settled) continue;
      if (worst <= ideal || (worst <= tolerance && (slow || refactored_))) break;
      if (!slow || worst <= tolerance) continue;
      if (stiffness_ >= most_stiffness * heaviest && worst > 0.9 * before) break;
      if (stiffness_ >= most_stiffness * heaviest) continue;
      stiffness_ *= growth;
      worst = infinity;
      forget_factor();
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i].impulse = springs_[i].preload;
      rows[i].slack = springs_[i].slack;
    }
    return worst <= tolerance;
  }

  const double* change(Index body) const override { return change_[pattern_.column_of[body]].data(); }

private:
  using Column = std::array<double, N>;
  static constexpr int most_rounds = 40;
  static constexpr double most_stiffness = 1e9;

  struct Spring {
    /// Columns. A row on one body has it twice, with nothing on the second.
    Index a = 0;
    Index b = 0;
    Index block = no_index;
    bool equality = false;
    bool in_factor = false;
    Column on_a{};
    Column on_b{};
    double slack = 0;
    double preload = 0;
    /// What the change so far is measured from.
    double applied = 0;
    /// Of the slack, along the Newton step.
    double rate = 0;
    double inverse_response = 0;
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
      double response = 0;
      for (int k = 0; k < N; ++k) response += square(spring.on_a[k]) + square(spring.on_b[k]);
      spring.inverse_response = response > 0 ? 1 / response : 0;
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
    ++g_analyses;
    pattern_.analyse(bodies, edges_);
    analysed = take_rows(rows);
  }

  /// A Gauss-Seidel sweep, which settles most local changes for far less than a factorisation.
  void relax() {
    for (Spring& spring : springs_) {
      const double wanted = spring.preload - (spring.slack + speed(spring, change_)) * spring.inverse_response;
      const double impulse = spring.equality ? wanted : std::max(0.0, wanted);
      push(spring, impulse - spring.preload, change_);
      spring.preload = impulse;
    }
    relaxed_ = true;
  }

  void forget_factor() {
    factor_.reset(pattern_);
    for (Spring& spring : springs_) {
      spring.in_factor = false;
      if (relaxed_) spring.slack += speed(spring, change_);
    }
    relaxed_ = false;
  }

  /// Makes the factor that of the springs that now press. True if they have changed.
  bool follow_springs() {
    bool changed = false;
    for (std::size_t i = 0; i < springs_.size(); ++i) {
      Spring& spring = springs_[i];
      const bool presses = spring.equality || force(spring, spring.slack) > 0;
      if (presses == spring.in_factor) continue;
      spring.in_factor = presses;
      changed = true;
      const double weight = presses ? stiffness_ : -stiffness_;
      factor_.add(spring.a, pattern_.start[spring.a], weight, spring.on_a.data(), spring.on_a.data());
      if (spring.block == no_index) continue;
      factor_.add(spring.b, pattern_.start[spring.b], weight, spring.on_b.data(), spring.on_b.data());
      factor_.add(spring.a, spring.block, weight, spring.on_b.data(), spring.on_a.data());
    }
    return changed;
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

  /// Newton's method on the springs. False if it stopped before they balance.
  bool balance(double tolerance) {
    static const int inner = knob("IN", 1000);
    refactored_ = false;
    bool changed = follow_springs();
    for (int steps = 0; budget_-- > 0 && steps < inner; ++steps) {
      refactored_ = refactored_ || (changed && steps > 0);
      g_factors += changed; ++g_solves;
      factor_.factor();
      step_.resize(bodies);
      for (Index j = 0; j < bodies; ++j) {
        for (int k = 0; k < N; ++k) step_[j][k] = -change_[j][k];
      }
      for (const Spring& spring : springs_) push(spring, force(spring, spring.slack) - spring.applied, step_);
      factor_.solve(step_);
      double largest = 0;
      bool crosses = false;
      for (Spring& spring : springs_) {
        spring.rate = speed(spring, step_);
        largest = std::max(largest, std::abs(spring.rate));
        crosses = crosses || (!spring.equality && (force(spring, spring.slack + spring.rate) > 0) != spring.in_factor);
      }
      const double length = crosses ? best_length() : 1;
      for (Index j = 0; j < bodies; ++j) {
        for (int k = 0; k < N; ++k) change_[j][k] += length * step_[j][k];
      }
      for (Spring& spring : springs_) spring.slack += length * spring.rate;
      if (!crosses || !(largest > 1e-3 * tolerance)) return true;
      changed = follow_springs();
    }
    return false;
  }

  /// The springs' forces become their preloads. Returns the worst violation.
  double tighten() {
    double worst = 0;
    for (Spring& spring : springs_) {
      spring.preload = force(spring, spring.slack);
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
  bool relaxed_ = false;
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
