#include "solver/stepping/sweep_solver.hpp"

#include "numeric/interruption.hpp"
#include "numeric/team.hpp"

#include <bit>
#include <utility>

namespace carom::detail {
namespace {

/// A body with more contacts than this has a batch for each of the rest.
constexpr Index most_colours = 64;
/// The share of its error that a sweep takes from a normal, and from a tangent. Whole steps would swing under momentum.
constexpr std::array<float, 2> relaxations{0.75F, 0.5F};
/// The momentum after k sweeps is k / (k + the first), and at most the second.
constexpr float momentum_lag = 3;
constexpr float most_momentum = 0.98F;
/// It starts from none again when the squared residual has grown to so many times its least.
constexpr float setback = 3;
/// Of taking back a false rebound. A body on others a thousand times lighter needs about a third of them.
constexpr int longest_solve = 3000;
/// From so many batches on, a colour is swept in runs of so many. That does not depend on the threads, nor then do the
/// sums over the runs.
constexpr std::size_t many_batches = 256;
template <int Dimension> constexpr std::size_t run_length = Dimension == 2 ? 32 : 12;
/// Of moving on, in one job.
constexpr std::size_t bodies_a_job = 1024;

} // namespace

template <int Dimension> void SweepSolver<Dimension>::start() {
  for (std::vector<Batch>& batches : batches_) batches.clear();
  colours_.resize(most_colours + 1);
  for (Colour& colour : colours_) {
    colour.batches.clear();
    colour.filled = lane_count;
  }
  inverse_masses_.clear();
  taken_.clear();
  velocities_.clear();
  add_body(0);
}

template <int Dimension> void SweepSolver<Dimension>::add_body(double inverse_mass) {
  inverse_masses_.push_back(static_cast<float>(inverse_mass));
  taken_.push_back(0);
  velocities_.emplace_back();
}

template <int Dimension> void SweepSolver<Dimension>::add_batch(Index colour) {
  auto& [batches, filled, ground] = colours_[colour];
  if (batches.size() % run_length<Dimension> == 0) {
    velocities_.resize(velocities_.size() + alignof(Apart<Velocity>) / sizeof(Velocity));
    ground = static_cast<Index>(velocities_.size() - 1);
  }
  batches.push_back(static_cast<Index>(batches_[own].size()));
  filled = 0;
  Batch& added = batches_[own].emplace_back();
  added.a.fill(ground);
  added.b.fill(ground);
}

template <int Dimension> Index SweepSolver<Dimension>::add(Index a, Index b, bool resists) {
  const auto first_free = static_cast<Index>(std::countr_one(taken_[a] | taken_[b]));
  Colour& colour = colours_[first_free];
  if (colour.filled == lane_count || first_free == most_colours) add_batch(first_free);
  if (first_free < most_colours) {
    taken_[a] |= std::uint64_t{1} << first_free;
    taken_[b] |= std::uint64_t{1} << first_free;
    taken_[0] = 0;
  }
  if (resists) batches_[resistance].resize(batches_[own].size());
  const Index lane = colour.filled++;
  Batch& to = batches_[own][colour.batches.back()];
  if (a != 0) to.a[lane] = a;
  if (b != 0) to.b[lane] = b;
  to.inverse_mass_a[lane] = inverse_masses_[a];
  to.inverse_mass_b[lane] = inverse_masses_[b];
  return colour.batches.back() * lane_count + lane;
}

template <int Dimension>
inline double SweepSolver<Dimension>::set_row(Index place, Part part, Index index, const SweepRow& row) {
  const Index lane = place % lane_count;
  typename Batch::Row& to = batch(place, part).rows[index];
  const auto put = [lane](auto& lanes, const Vector& vector) {
    if (lanes.size() > 1) {
      lanes[0][lane] = static_cast<float>(vector.x);
      lanes[1 % lanes.size()][lane] = static_cast<float>(vector.y);
    }
    if (lanes.size() != 2) lanes.back()[lane] = static_cast<float>(vector.z);
  };
  put(to.direction, row.direction);
  put(to.turn_a, row.turn_a);
  put(to.turn_b, row.turn_b);
  to.slack[lane] = static_cast<float>(row.slack);
  const Batch& bodies = batch(place, own);
  return (bodies.inverse_mass_a[lane] + bodies.inverse_mass_b[lane]) * length_squared(row.direction) +
         length_squared(row.turn_a) + length_squared(row.turn_b);
}

template <int Dimension>
inline void SweepSolver<Dimension>::set_rows(Index place, Part part, const Rows& rows, bool has_friction) {
  std::array<float, 2> responses{static_cast<float>(set_row(place, part, 0, rows[0]))};
  for (Index k = 1; has_friction && k < row_count; ++k)
    responses[1] = std::max(responses[1], static_cast<float>(set_row(place, part, k, rows[k])));
  for (Index k = 0; k < 2; ++k) {
    batch(place, part).response[k][place % lane_count] = responses[k];
    batch(place, part).gain[k][place % lane_count] = responses[k] > 0 ? relaxations[k] / responses[k] : 0;
  }
}

template <int Dimension>
void SweepSolver<Dimension>::set_contact(Index place, const Rows& rows, double friction, bool equality) {
  const Index lane = place % lane_count;
  Batch& to = batch(place, own);
  to.least[lane] = equality ? -std::numeric_limits<float>::max() : 0;
  to.most[lane] = std::numeric_limits<float>::max();
  to.friction[lane] = static_cast<float>(friction);
  set_rows(place, own, rows, friction > 0);
}

template <int Dimension>
void SweepSolver<Dimension>::set_resistance(Index place, const Rows& rows, double spinning, double rolling) {
  batch(place, resistance).least[place % lane_count] = static_cast<float>(spinning);
  batch(place, resistance).friction[place % lane_count] = static_cast<float>(rolling);
  set_rows(place, resistance, rows, true);
}

template <int Dimension> void SweepSolver<Dimension>::set_bound(Index place, double bound) {
  const auto most = static_cast<float>(std::min<double>(bound, std::numeric_limits<float>::max()));
  batch(place, own).least[place % lane_count] = -most;
  batch(place, own).most[place % lane_count] = most;
}

template <int Dimension> void SweepSolver<Dimension>::turn_normal(Index place, const SweepRow& row) {
  set_rows(place, own, {row}, false);
}

template <int Dimension>
void SweepSolver<Dimension>::add_velocity(Index body, const Vector& linear, const Vector& angular) {
  auto& parts = velocities_[body].parts;
  for (int k = 0; k < Dimension; ++k) parts[k] += static_cast<float>(linear[k]);
  for (std::size_t k = 0; k < Batch::spins; ++k)
    parts[Velocity::angular + k] += static_cast<float>(angular[Dimension == 2 ? 2 : static_cast<int>(k)]);
}

template <int Dimension> template <class Visit> void SweepSolver<Dimension>::for_each_row(const Visit& visit) {
  for (std::vector<Batch>& batches : batches_) {
    for_each_shared(batches.size(), [&](std::size_t index) {
      for (typename Batch::Row& row : batches[index].rows) visit(row);
    });
  }
}

template <int Dimension> void SweepSolver<Dimension>::repeat_impulses() {
  for_each_row([](typename Batch::Row& row) { row.trend = row.impulse; });
}

template <int Dimension> double SweepSolver<Dimension>::speed(Index place) const {
  const Batch& of = batches_[own][place / lane_count];
  const Index lane = place % lane_count;
  const typename Batch::Row& row = of.rows[0];
  const auto& a = velocities_[of.a[lane]].parts;
  const auto& b = velocities_[of.b[lane]].parts;
  float sum = row.slack[lane];
  for (std::size_t k = 0; k < row_count; ++k) sum += row.direction[k][lane] * (b[k] - a[k]);
  for (std::size_t k = 0; k < Batch::spins; ++k)
    sum += row.turn_b[k][lane] * b[Velocity::angular + k] - row.turn_a[k][lane] * a[Velocity::angular + k];
  return sum;
}

/// As a sweep does with each impulse.
template <int Dimension> void SweepSolver<Dimension>::move_on(float momentum) {
  const std::size_t count = inverse_masses_.size();
  Team::share((count + bodies_a_job - 1) / bodies_a_job, [&](std::size_t job) {
    const std::size_t end = std::min(count, (job + 1) * bodies_a_job);
    for (std::size_t body = job * bodies_a_job; body < end; ++body) {
      Velocity velocity = velocities_[body];
      const Velocity earlier = std::exchange(earlier_[body], velocity);
      for (std::size_t k = 0; k < velocity.parts.size(); ++k)
        velocity.parts[k] += (velocity.parts[k] - earlier.parts[k]) * momentum;
      velocities_[body] = velocity;
    }
  });
}

template <int Dimension>
template <class Visit>
std::size_t SweepSolver<Dimension>::for_each_task(float momentum, const Visit& visit) {
  const auto task_of = [&](std::span<const Index> order) {
    return SweepTask<Dimension>{batches_[own], batches_[resistance], order, velocities_, momentum};
  };
  constexpr std::size_t length = run_length<Dimension>;
  std::span<const Index> rest = order_;
  std::size_t tasks = 0;
  for (Index colour = 0; order_.size() >= many_batches && colour < most_colours; ++colour) {
    const std::size_t size = colours_[colour].batches.size();
    const std::size_t runs = (size + length - 1) / length;
    Team::share(runs, [&](std::size_t run) {
      visit(task_of(rest.subspan(run * length, std::min(length, size - run * length))), tasks + run);
    });
    rest = rest.subspan(size);
    tasks += runs;
  }
  visit(task_of(rest), tasks);
  return tasks + 1;
}

template <int Dimension> SweepResidual SweepSolver<Dimension>::sweep_all(float momentum) {
  move_on(momentum);
  residuals_.resize(order_.size() / run_length<Dimension> + colours_.size());
  const std::size_t tasks = for_each_task(
      momentum, [this](const SweepTask<Dimension>& task, std::size_t number) { residuals_[number] = sweep(task); });
  SweepResidual sum;
  for (const SweepResidual& part : std::span(residuals_).first(tasks))
    sum = {sum.squares + part.squares, std::max(sum.worst, part.worst), sum.rebound + part.rebound};
  return sum;
}

template <int Dimension> bool SweepSolver<Dimension>::solve(const SweepGoal& goal) {
  if (!batches_[resistance].empty()) batches_[resistance].resize(batches_[own].size());
  order_.clear();
  for (const Colour& colour : colours_) order_.insert(order_.end(), colour.batches.begin(), colour.batches.end());
  for_each_task(0, [](const SweepTask<Dimension>& task, std::size_t) { apply_trends(task); });
  earlier_ = velocities_;
  float momentum = 0;
  float least = std::numeric_limits<float>::max();
  float run = 0;
  for (int sweeps = 1;; ++sweeps) {
    Interruptible::poll(static_cast<int>(order_.size() / lane_count));
    const SweepResidual residual = sweep_all(momentum);
    if (!std::isfinite(residual.squares) || sweeps > std::max(goal.most_sweeps, longest_solve)) return false;
    const double error = residual.worst / relaxations[0];
    const bool is_near =
        sweeps >= goal.most_sweeps || error <= (sweeps < goal.ideal_sweeps ? goal.ideal : goal.tolerance);
    if (is_near && (error <= goal.harmless || residual.rebound / relaxations[0] <= goal.most_rebound)) break;
    run = residual.squares > setback * least ? 0 : run + 1;
    least = run == 0 ? residual.squares : std::min(least, residual.squares);
    momentum = std::min(run / (run + momentum_lag), most_momentum);
  }
  for_each_row([](typename Batch::Row& row) { row.trend = {}; });
  return true;
}

template class SweepSolver<2>;
template class SweepSolver<3>;

} // namespace carom::detail
