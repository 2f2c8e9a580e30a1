// Each contact is a spring with force = stiffness × squeeze, or × squeeze^1.5, and positions frozen.
// The squeeze grows at the speed of approach. It shrinks 1/e² times as fast as the bodies part, which
// returns e² of the stored energy (the bi-stiffness model of Liu, Zhao and Brogliato 2008). Below zero
// it is a gap.
//
// Only squeezed contacts and their neighbours are integrated, so the work follows the wave. The other
// gaps change at a constant rate, and wait in a queue.
#include "laws/compliant.hpp"

#include "impact/folding.hpp"
#include "laws/closing_queue.hpp"
#include "laws/dormand_prince.hpp"
#include "numeric/interruption.hpp"

namespace carom::detail {
namespace {

namespace rk = dormand_prince;

class Compliant {
public:
  Compliant(Impact<double>& impact, ForceCurve curve)
      : impact_(impact), state_(impact.state), curve_(curve), folding_(state_, impact.stepper.solver()),
        springs_(state_.row_count()), queue_(state_.row_count()), speed_scale_(state_.fastest_approach()) {}

  void run() {
    for (Index i = 0; i < state_.row_count(); ++i) {
      springs_[i].speed = springs_[i].first_speed = state_.speed(i);
      if (!state_.held(i)) watch(i);
    }
    bool ended = true;
    for (std::uint64_t work = 0; ended && (!squeezed_.empty() || !queue_.empty()); work += live_.size()) {
      choose_live_contacts();
      Interruptible::poll();
      while (!try_step()) work += live_.size();
      accept_step();
      ended = work / live_contacts_a_step < impact_.options.step_limit;
    }
    finish(ended);
  }

private:
  /// Of the fastest approach: the error allowed in one step, and the approach that is not followed.
  static constexpr double precision = 1e-10;
  /// So many contacts advanced once count as one step towards the limit.
  static constexpr std::uint64_t live_contacts_a_step = 4;

  struct Spring {
    /// At the time `since`.
    double squeeze = 0;
    double since = 0;
    double speed = 0;
    double first_speed = 0;
    /// In all, and not yet given to the bodies.
    double impulse = 0;
    double pending = 0;
    Index place = no_index;
    std::uint64_t squeezes = 0;
    /// These are worked out when it first matters.
    Entries<double> effects;
    double response = 0;
    double typical_squeeze = 0;
  };

  /// A live contact's part of the differential equation.
  struct Unknown {
    double stiffness = 0;
    double unloading = 1;
    double squeeze = 0;
    double speed = 0;
    double impulse = 0;
    rk::Weights squeeze_rate{};
    rk::Weights force{};
  };

  double force_at(double stiffness, double squeeze) const {
    if (squeeze <= 0) return 0;
    return stiffness * (curve_ == ForceCurve::linear ? squeeze : squeeze * std::sqrt(squeeze));
  }

  bool approaches(const Spring& spring) const { return spring.speed < -precision * speed_scale_; }

  Spring& prepared(Index contact) {
    Spring& spring = springs_[contact];
    if (spring.response > 0) return spring;
    spring.effects = folding_.effects_of(contact);
    spring.response = std::max(folding_.speed_change(contact), square(tolerance::lock) * state_.response(contact));
    // Where the spring would hold the energy of the fastest approach, to a factor of two.
    int exponent = 0;
    std::frexp(square(speed_scale_) / (spring.response * state_.problem().stiffness[contact]), &exponent);
    spring.typical_squeeze = std::ldexp(1.0, curve_ == ForceCurve::linear ? exponent / 2 : 2 * exponent / 5);
    return spring;
  }

  void bring_up_to_date(Spring& spring) const {
    spring.squeeze = std::min(0.0, spring.squeeze - spring.speed * (now_ - spring.since));
    spring.since = now_;
  }

  void watch(Index contact) {
    const Spring& spring = springs_[contact];
    if (approaches(spring)) {
      queue_.set(contact, now_ + spring.squeeze / spring.speed);
    } else {
      queue_.remove(contact);
    }
  }

  void make_live(Index contact) {
    Spring& spring = prepared(contact);
    if (spring.place != no_index) return;
    spring.place = static_cast<Index>(live_.size());
    live_.push_back(contact);
    if (spring.squeeze <= 0) bring_up_to_date(spring);
    queue_.remove(contact);
  }

  void choose_live_contacts() {
    if (squeezed_.empty()) {
      now_ = std::max(now_, queue_.first_time());
      step_ = 0.01 * prepared(queue_.first()).typical_squeeze / speed_scale_;
    }
    live_.clear();
    for (const Index contact : squeezed_) make_live(contact);
    while (!queue_.empty() && queue_.first_time() <= now_ + step_) make_live(queue_.first());
    for (std::size_t k = live_.size(); k-- > 0;) {
      for (const auto& effect : springs_[live_[k]].effects) make_live(effect.column);
    }
    unknowns_.resize(live_.size());
    couplings_.clear();
    for (std::size_t k = 0; k < live_.size(); ++k) {
      const double restitution = state_.problem().restitution[live_[k]];
      unknowns_[k].stiffness = state_.problem().stiffness[live_[k]];
      unknowns_[k].unloading = restitution < instant_unloading ? 1 : 1 / square(restitution);
      for (const auto& [other, effect] : springs_[live_[k]].effects) {
        if (springs_[other].place != no_index) couplings_.add(springs_[other].place, effect);
      }
      couplings_.end_row();
    }
  }

  void evaluate_stage(std::size_t stage) {
    const rk::Weights& weights = rk::stage_weights.at(stage);
    for (std::size_t k = 0; k < live_.size(); ++k) {
      Unknown& unknown = unknowns_[k];
      double squeeze = 0;
      double impulse = 0;
      for (std::size_t s = 0; s < stage; ++s) {
        squeeze += weights[s] * unknown.squeeze_rate[s];
        impulse += weights[s] * unknown.force[s];
      }
      unknown.squeeze = springs_[live_[k]].squeeze + step_ * squeeze;
      unknown.impulse = step_ * impulse;
    }
    for (Index k = 0; k < live_.size(); ++k) {
      Unknown& unknown = unknowns_[k];
      unknown.speed = springs_[live_[k]].speed;
      for (const auto& [other, effect] : couplings_[k]) unknown.speed += effect * unknowns_[other].impulse;
      unknown.force[stage] = force_at(unknown.stiffness, unknown.squeeze);
      // A spring that opens keeps its unloading rate to the end of the step, since a jump in the rate
      // would force tiny steps on all. `accept_step` scales its gap back.
      const bool unloading = unknown.speed > 0 && (unknown.squeeze > 0 || springs_[live_[k]].squeeze > 0);
      unknown.squeeze_rate[stage] = -unknown.speed * (unloading ? unknown.unloading : 1);
    }
  }

  /// Leaves the step's result in the unknowns, or shortens the step and returns false.
  bool try_step() {
    for (std::size_t stage = 0; stage < rk::stages; ++stage) evaluate_stage(stage);
    double error = 0;
    for (std::size_t k = 0; k < live_.size(); ++k) {
      const Spring& spring = springs_[live_[k]];
      const Unknown& unknown = unknowns_[k];
      double squeeze = 0;
      double impulse = 0;
      for (std::size_t s = 0; s < rk::stages; ++s) {
        squeeze += rk::error_weights[s] * unknown.squeeze_rate[s];
        impulse += rk::error_weights[s] * unknown.force[s];
      }
      error = std::max({error, std::abs(squeeze) / (spring.typical_squeeze + std::abs(spring.squeeze)),
                        std::abs(impulse) * spring.response / speed_scale_});
      // A plastic spring must be let go just as its bodies start to part.
      if (is_plastic(live_[k]) && spring.squeeze > 0 && spring.speed <= 0 && unknown.speed > 0) {
        error = std::max(error, 1e-2 * unknown.speed / (speed_scale_ * step_));
      }
    }
    error *= step_ / precision;
    if (!std::isfinite(error))
      throw InputError("the numbers overflow. Choose units in which stiffness is nearer to 1.");
    // The fourth root is near enough to the fifth, and is the same on every platform.
    const double factor = std::clamp(0.85 / std::sqrt(std::sqrt(error + 1e-9)), 0.2, 4.0);
    next_step_ = step_ * factor;
    if (error > 1) step_ = next_step_;
    return error <= 1;
  }

  /// Below this restitution a spring unloads at once, as soon as its bodies part.
  static constexpr double instant_unloading = 1e-7;
  bool is_plastic(Index contact) const { return state_.problem().restitution[contact] < instant_unloading; }

  void accept_step() {
    now_ += step_;
    squeezed_.clear();
    bool any_opened = false;
    for (std::size_t k = 0; k < live_.size(); ++k) {
      Spring& spring = springs_[live_[k]];
      const Unknown& unknown = unknowns_[k];
      const bool was_squeezed = spring.squeeze > 0;
      spring.squeeze = was_squeezed && unknown.squeeze < 0 ? unknown.squeeze / unknown.unloading : unknown.squeeze;
      spring.speed = unknown.speed;
      spring.since = now_;
      spring.impulse += unknown.impulse;
      spring.pending += unknown.impulse;
      const bool negligible = spring.squeeze < precision * spring.typical_squeeze && !approaches(spring);
      if (negligible || (is_plastic(live_[k]) && spring.speed > 0)) spring.squeeze = std::min(spring.squeeze, 0.0);
      if (spring.squeeze > 0) squeezed_.push_back(live_[k]);
      if (spring.squeeze <= 0) watch(live_[k]);
      any_opened = any_opened || (was_squeezed && spring.squeeze <= 0);
      spring.squeezes += !was_squeezed && spring.squeeze > 0 ? 1 : 0;
      if (unknown.impulse != 0) pass_on(spring, unknown.impulse);
    }
    for (const Index contact : live_) springs_[contact].place = no_index;
    step_ = next_step_;
    if (any_opened && state_.trace.recording) give_pending_impulses();
  }

  /// The speeds of the contacts that were not live change too.
  void pass_on(const Spring& source, double impulse) {
    for (const auto& [other, effect] : source.effects) {
      Spring& spring = springs_[other];
      if (spring.place != no_index) continue;
      bring_up_to_date(spring);
      spring.speed += effect * impulse;
      watch(other);
    }
  }

  void give_pending_impulses() {
    Entries<double> impulses;
    for (Index i = 0; i < springs_.size(); ++i) {
      if (springs_[i].pending != 0) impulses.push_back({i, std::exchange(springs_[i].pending, 0)});
    }
    if (impulses.empty()) return;
    const std::uint64_t collisions = state_.collisions;
    folding_.answer(impulses);
    folding_.take(1);
    state_.collisions = collisions;
  }

  /// The integration's small error in energy is taken out, by scaling all impulses alike.
  void finish(bool ended) {
    double closing = 0;
    Entries<double> impulses;
    bool elastic = ended;
    for (Index i = 0; i < springs_.size(); ++i) {
      const Spring& spring = springs_[i];
      closing -= spring.impulse * spring.first_speed;
      if (spring.impulse != 0) impulses.push_back({i, spring.impulse});
      elastic = elastic && (spring.impulse == 0 || state_.problem().restitution[i] == 1);
    }
    // Not from the springs' speeds, which on a light body have gathered the round-off of every step.
    folding_.answer(impulses);
    const double response = folding_.response();
    const double keeping_energy = response > 0 ? 2 * closing / response : 1;
    const double scale = elastic ? keeping_energy : std::min(1.0, keeping_energy);
    for (Spring& spring : springs_) {
      spring.pending += std::max(0.0, spring.impulse * scale) - spring.impulse;
      if (spring.impulse * spring.response > 1e3 * precision * speed_scale_) state_.collisions += spring.squeezes;
    }
    give_pending_impulses();
    const std::uint64_t collisions = state_.collisions;
    const double cost = impact_.plastic_pass();
    state_.collisions = collisions;
    if (ended) return;
    state_.note_limit("The springs reached the limit on steps, and were stopped plastically.", 1,
                      cost + std::max(0.0, scale * closing - square(scale) * response / 2));
  }

  Impact<double>& impact_;
  ImpactState<double>& state_;
  ForceCurve curve_;
  Folding<double> folding_;
  std::vector<Spring> springs_;
  ClosingQueue<double> queue_;
  double speed_scale_;
  double now_ = 0;
  double step_ = 0;
  double next_step_ = 0;

  std::vector<Index> squeezed_;
  std::vector<Index> live_;
  std::vector<Unknown> unknowns_;
  SparseRows<double> couplings_;
};

} // namespace

void compliant(Impact<double>& impact, ForceCurve curve) { Compliant(impact, curve).run(); }

} // namespace carom::detail
