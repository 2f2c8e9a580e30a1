// Which engine runs a world. The ball engine hands over by itself, at the first lasting contact. The rigid engine is
// looked at after set counts of collisions, so nothing depends on how the time is cut into calls.
#include "dynamics/balls/ball_engine.hpp"
#include "dynamics/rigid/rigid_engine.hpp"
#include "numeric/interruption.hpp"
#include "world/world_parts.hpp"

namespace carom::detail {
namespace {

/// Fewer bodies have little to gain, and many of them come to rest or are edited in every frame.
constexpr std::size_t fewest_lively_bodies = 32;
/// For each body, in collisions: a shorter spell in the ball engine does not pay for the two changes, and the longest
/// wait between looks.
constexpr std::uint64_t paying_spell = 2;
constexpr std::uint64_t longest_wait = 32;
/// In collisions: the rigid engine needs so many to find for itself that they come too thick, and take time steps.
constexpr std::uint64_t wait_after_overwork = 8192;

} // namespace

bool suits_balls(const Scene& scene, Fit fit, std::size_t count) {
  if (fit != Fit::while_lively) return fit == Fit::plain;
  // A custom law may differ from the others on a single contact, which the ball engine takes by itself.
  return needs_ball_engine(scene) || (count >= fewest_lively_bodies && scene.options.custom_law == nullptr);
}

bool WorldParts::prefers_balls(Fit fit, std::size_t more) const {
  if (fit != Fit::while_lively) return fit == Fit::plain;
  std::size_t movers = more;
  for (std::size_t index = 0; index < model->bodies().count() && movers < fewest_lively_bodies; ++index)
    movers += is_scenery(model->body(id_at(index))) ? 0 : 1;
  return suits_balls(model->settings(), fit, movers);
}

Fit WorldParts::fit_of_body(Index id) const {
  return is_zero(engine->push(id)) && model->drag(id).fastest() == 0
             ? fit_of(model->body(id), engine->state(id), model->size(id), *model)
             : Fit::none;
}

Fit WorldParts::fit() const {
  Fit fit = model->has_links() ? Fit::none : fit_of_settings(model->settings());
  for (std::size_t index = 0; index < model->bodies().count() && fit != Fit::none; ++index)
    fit = std::max(fit, fit_of_body(id_at(index)));
  return fit;
}

/// Callers may hold the list of the bodies, which stays as true as it was.
void WorldParts::hand_over(EngineKind kind) {
  const Interruptible shield({});
  if (RigidEngine* from = rigid()) from->end_all_steps();
  if (!outdated_ && !listed_) listed_ = model->shared_start();
  replace_engine(kind);
  history.last_look = engine->tally.collisions;
}

void WorldParts::look_for_lively_spell() {
  history.last_look = engine->tally.collisions;
  if (rigid()->is_lively() && prefers_balls(fit())) hand_over(EngineKind::balls);
}

void WorldParts::advance_to(double time, std::uint64_t collision_limit) {
  for (;;) {
    const std::uint64_t count = model->bodies().count();
    RigidEngine* const slow = rigid();
    if (slow == nullptr) {
      engine->advance_to(time, collision_limit);
      const auto& fast = dynamic_cast<const BallEngine&>(*engine);
      if (!fast.wants_hand_over()) return;
      const bool paid = !fast.is_overworked() && engine->tally.collisions - history.last_look >= paying_spell * count;
      history.look_wait = paid ? 0 : std::min(2 * history.look_wait + count / 2, longest_wait * count);
      if (fast.is_overworked()) history.look_wait = std::max(history.look_wait, wait_after_overwork);
      hand_over(EngineKind::rigid);
      continue;
    }
    slow->threads = !slow->listener || listener_is_passive ? threads : 1;
    const bool may_return =
        !keeps_engine && !model->has_links() &&
        suits_balls(model->settings(), std::max(Fit::while_lively, fit_of_settings(model->settings())), count);
    const std::uint64_t next_look = may_return ? history.last_look + history.look_wait + count / 2 : World::no_limit;
    slow->advance_to(time, std::min(collision_limit, next_look));
    if (slow->tally.collisions < next_look) return;
    look_for_lively_spell();
  }
}

} // namespace carom::detail
