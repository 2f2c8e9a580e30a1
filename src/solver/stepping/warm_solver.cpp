#include "solver/stepping/warm_solver.hpp"

#include "solver/stepping/admm.hpp"

#include <utility>

namespace carom::detail {

class WarmSolver::Method {
public:
  Method() = default;
  Method(const Method&) = delete;
  Method& operator=(const Method&) = delete;
  virtual ~Method() = default;

  virtual bool solve(BlockProblem& problem, const WarmGoal& goal) = 0;
  virtual const double* change(Index body) const = 0;

  Index bodies = 0;
  double heaviest = 1;
  bool analysed = false;
  double friction_error = 0;
};

namespace {

template <int N> class SpringMethod final : public WarmSolver::Method {
public:
  bool solve(BlockProblem& problem, const WarmGoal& goal) override {
    goal_ = goal;
    system_.load(problem, bodies, !std::exchange(analysed, true));
    const bool split = goal.splits && !problem.cones.empty();
    if (split) {
      admm_.run(goal.tolerance / 100, goal.friction_rounds > 0);
      split_cones_.swap(system_.cones);
      system_.cones.assign(split_cones_.begin() + std::ssize(problem.cones), split_cones_.end());
      split_cones_.resize(problem.cones.size());
    }
    start_limits();
    set_stiffness(first_stiffness * heaviest);
    budget_ = (200 + static_cast<int>(bodies / 4)) * (system_.cones.empty() ? 1 : 2) +
              (system_.cones.empty() ? 0 : steps_an_elastic_round * goal.elastic_rounds);
    const int friction_rounds = goal.friction_rounds + goal.elastic_rounds;
    bool elastic = true;
    double worst = infinity;
    for (int round = 0; round < most_rounds + friction_rounds; ++round) {
      const double before = worst;
      const bool balanced = balance(worst <= goal.tolerance ? goal.ideal : goal.tolerance / 2, round == 0);
      worst = tighten();
      if (!balanced) {
        worst = before <= goal.tolerance ? worst : infinity;
        break;
      }
      elastic = elastic && friction_error > 1 && round < goal.elastic_rounds;
      if (friction_error > 1 && round < friction_rounds) {
        move_limits();
        if (elastic) unload();
        for (ConeSpring& cone : system_.cones) reconsider(cone, 0, true);
        worst = infinity;
      } else if (!goes_on(before, worst)) {
        break;
      }
    }
    if (split) take_linear_friction();
    for (std::size_t i = 0; i < problem.rows.size(); ++i) problem.rows[i].impulse = system_.springs[i].preload;
    for (std::size_t i = 0; i < problem.cones.size(); ++i) problem.cones[i].sticks = system_.cones[i].sticks;
    return worst <= goal.tolerance;
  }

  const double* change(Index body) const override { return system_.change(body); }

private:
  using Spring = typename SpringSystem<N>::Spring;

  static constexpr int most_rounds = 40;
  static constexpr int most_setbacks = 4;
  static constexpr int steps_an_elastic_round = 5;
  /// In units of the heaviest mass. Stiffer springs need fewer rounds, and more steps in each.
  static constexpr double first_stiffness = 3e3;
  static constexpr double most_stiffness = 1e9;

  /// After a round that took the worst violation from `before` to `worst`. It stiffens springs that are slow.
  bool goes_on(double before, double& worst) {
    const bool slow = !(worst < before / 8);
    if (worst <= goal_.ideal || (worst <= goal_.tolerance && (slow || refactored_))) return false;
    if (!slow || worst <= goal_.tolerance) return true;
    if (system_.stiffness >= most_stiffness * heaviest) return worst < 0.9 * before;
    set_stiffness(system_.stiffness * 30);
    worst = infinity;
    return true;
  }

  /// Guesses that the springs with a preload press, and those that are compressed.
  void set_stiffness(double stiffness) {
    system_.reset(stiffness);
    for (Spring& spring : system_.springs) {
      if (!spring.in_cone) system_.set_pressing(spring, spring.equality || spring.preload > 0 || spring.slack < 0);
    }
    for (ConeSpring& cone : system_.cones) system_.set_sticking(cone, cone.sticks);
  }

  double due(const ConeSpring& cone) const { return cone.due(system_.springs[cone.normal].preload); }

  void start_limits() {
    pace_ = 1;
    for (ConeSpring& cone : system_.cones) cone.limit = due(cone);
  }

  /// Aitken's rule sets the pace, which damps limits that swing and hurries those that crawl.
  void move_limits() {
    const auto lag_of = [this](const ConeSpring& cone) { return due(cone) - cone.limit; };
    double along = 0;
    double squared = 0;
    for (const ConeSpring& cone : system_.cones) {
      if (cone.sticks) continue;
      along += cone.lag * (lag_of(cone) - cone.lag) * cone.response;
      squared += square(lag_of(cone) - cone.lag) * cone.response;
    }
    pace_ = along < 0 ? std::clamp(-pace_ * along / squared, 0.02, 4.0) : 1;
    for (ConeSpring& cone : system_.cones) {
      cone.lag = lag_of(cone);
      const bool plain = cone.sticks || system_.springs[cone.normal].preload == 0;
      cone.limit = std::max(0.0, cone.limit + cone.lag * (plain ? std::min(pace_ * 4, 1.0) : pace_));
    }
  }

  /// Takes the preloads back to what they were at the start, so that limits that were wrong leave no trace.
  void unload() {
    for (Spring& spring : system_.springs) spring.preload = spring.applied;
  }

  /// How far, as a speed, a spring at this slack would be from pressing or not as the factor has it.
  double misjudged(const Spring& spring, double slack) const {
    if (spring.equality || spring.in_cone) return 0;
    if (!spring.presses) return spring.preload / system_.stiffness - slack;
    return (system_.stiffness * slack - spring.preload) * spring.response;
  }

  /// Whether the whole Newton step would leave it with another force than the factor took it to have.
  bool is_misjudged(const ConeSpring& cone, double tolerance) const {
    const Flat trial = system_.trial(cone, 1);
    if (cone.misjudged(trial, system_.stiffness) > tolerance) return true;
    if (cone.sticks || cone.count == 1) return false;
    const double sideways = cone.side_stiffness * dot(cone.side, system_.of(cone, &Spring::rate));
    const Flat error = system_.of(cone, &Spring::drag) - cone.side * sideways - cone.force(trial);
    return (error.size() - goal_.friction_share * cone.limit) * cone.response > tolerance;
  }

  /// A slide that turns back passes through sticking, unless its state is to be `exact`.
  void reconsider(ConeSpring& cone, double tolerance, bool exact) {
    const Flat trial = system_.trial(cone, 0);
    const bool flips = cone.misjudged(trial, system_.stiffness) > tolerance;
    system_.set_sticking(cone, cone.limit > 0 && (exact ? trial.size() < cone.limit : cone.sticks != flips));
  }

  std::size_t count_misjudged(double tolerance) const {
    std::size_t wrong = 0;
    for (const Spring& spring : system_.springs)
      wrong += misjudged(spring, spring.slack + spring.rate) > tolerance ? 1 : 0;
    for (const ConeSpring& cone : system_.cones) wrong += is_misjudged(cone, tolerance) ? 1 : 0;
    return wrong;
  }

  /// Newton's method on the springs. Whole steps are far quicker but can cycle, so after some setbacks
  /// it goes only as far as the energy falls. Until then, limits may `follow` their normal forces.
  /// False if it ran out of steps.
  bool balance(double tolerance, bool follow) {
    refactored_ = false;
    std::size_t fewest = std::numeric_limits<std::size_t>::max();
    for (int setbacks = 0; budget_-- > 0;) {
      system_.find_step();
      const std::size_t wrong = count_misjudged(tolerance);
      setbacks += wrong >= fewest ? 1 : 0;
      fewest = std::min(fewest, wrong);
      const bool careful = wrong > 0 && setbacks >= most_setbacks;
      system_.take_step(careful ? system_.best_length() : 1);
      if (wrong == 0) return true;
      refactored_ = true;
      const double slight = careful ? 0 : tolerance / 8;
      for (Spring& spring : system_.springs) {
        if (misjudged(spring, spring.slack) > slight) system_.set_pressing(spring, !spring.presses);
      }
      for (ConeSpring& cone : system_.cones) {
        const Spring& normal = system_.springs[cone.normal];
        if (follow && setbacks == 0 && normal.preload == 0) {
          cone.limit = cone.due(system_.force(normal, normal.slack));
        }
        reconsider(cone, slight, careful);
      }
    }
    return false;
  }

  /// The springs' forces become their preloads. Returns the worst violation.
  double tighten() {
    double worst = 0;
    const auto include = [&](double violation) {
      worst = std::isnan(violation) ? infinity : std::max(worst, violation);
    };
    for (Spring& spring : system_.springs) {
      if (spring.in_cone) continue;
      spring.preload = spring.presses ? system_.force(spring, spring.slack) : 0;
      include(spring.preload != 0 ? std::abs(spring.slack) : -spring.slack);
    }
    friction_error = 0;
    for (const ConeSpring& cone : system_.cones) {
      const Flat force = cone.force(system_.trial(cone, 0));
      const Flat slack = system_.of(cone, &Spring::slack);
      include(cone.sticks ? slack.size() : (force - system_.of(cone, &Spring::preload)).size() / system_.stiffness);
      system_.set(cone, &Spring::preload, force);

      // Friction that holds may be anything less than its due.
      const double limit = due(cone);
      const double shortfall = cone.sticks ? 0 : std::min((limit - cone.limit) * cone.response, slack.size());
      const double error = std::max((force.size() - limit) * cone.response, shortfall);
      friction_error =
          std::max(friction_error, error / (goal_.tolerance + goal_.friction_share * limit * cone.response));
    }
    return worst;
  }

  /// After ADMM. The error is of the impulses' sum, as no one contact's matters among so many.
  void take_linear_friction() {
    system_.cones.swap(split_cones_);
    double wrong = 0;
    double sum = 0;
    for (const ConeSpring& cone : system_.cones) {
      for (Index i = cone.first; i < cone.first + cone.count; ++i) {
        Spring& spring = system_.springs[i];
        spring.preload = spring.linear_force(spring.slack);
      }
      const double limit = due(cone);
      const Flat impulse = system_.of(cone, &Spring::preload);
      const Flat trial = impulse - system_.of(cone, &Spring::slack) * (1 / cone.response);
      wrong += (impulse - trial * (trial.size() > limit ? limit / trial.size() : 1)).size();
      sum += limit + goal_.tolerance / cone.response;
    }
    friction_error = wrong / (goal_.friction_share * sum);
  }

  SpringSystem<N> system_;
  Admm<N> admm_{system_};
  std::vector<ConeSpring> split_cones_;
  WarmGoal goal_;
  /// The share of its lag by which a limit is moved.
  double pace_ = 1;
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

bool WarmSolver::solve(BlockProblem& problem, const WarmGoal& goal) { return method_->solve(problem, goal); }
double WarmSolver::friction_error() const { return method_->friction_error; }
const double* WarmSolver::change(Index body) const { return method_->change(body); }

} // namespace carom::detail
