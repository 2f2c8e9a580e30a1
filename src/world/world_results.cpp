// What a World tells of itself. A gas is made into bodies only for those who ask for them.
#include "scene/gas/gas.hpp"
#include "world/scene_edits.hpp"
#include "world/world_parts.hpp"

#include <utility>

namespace carom {
namespace {

using namespace detail;

/// Makes a plain body the gas's ball as it is now.
const Body& become_ball(Body& body, const WorldParts& parts, Index ball) {
  body.shape.radius = parts.model->radius(ball);
  body.mass = parts.model->mass(ball);
  take_state(body, parts.engine->state(ball));
  body.position = parts.shown(body.position);
  return body;
}

/// With the model's bodies as they started, and no totals for now.
Result report_of(const WorldParts& parts) {
  const Tally& tally = parts.engine->tally;
  Result result{.scene = parts.model->scene(),
                .velocities_before = parts.history.first_velocities,
                .before = parts.history.first_totals,
                .collisions = tally.collisions,
                .residual = tally.residual,
                .notes = tally.notes};
  result.scene.gas.reset();
  result.scene.time = parts.engine->time();
  RunReport& report = result.run.emplace();
  report.joints.resize(result.scene.joints.size());
  report.body_count = parts.model->own_body_count();
  report.cpu_seconds = parts.history.cpu_seconds;
  if (report.cpu_seconds > 0) {
    report.collisions_per_second =
        static_cast<double>(tally.collisions - parts.history.untimed_collisions) / report.cpu_seconds;
  }
  if (result.scene.domain) report.measurements = parts.engine->measure(*result.scene.domain);
  return result;
}

} // namespace

Totals WorldParts::gas_totals() const {
  Body ball;
  return model->totals(model->scene(), [&](Index index) -> const Body& { return become_ball(ball, *this, index); });
}

const Scene& World::scene() const {
  if (!parts_->model->is_gas()) return parts_->model->scene();
  if (!parts_->listed_gas) {
    auto listed = std::make_shared<Scene>(parts_->model->scene());
    listed->domain.reset();
    make_gas(*listed);
    parts_->listed_gas = std::move(listed);
  }
  return *parts_->listed_gas;
}

BodyState World::state(std::size_t body) const {
  parts_->check_index(body);
  BodyState state = parts_->engine->state(static_cast<Index>(body));
  state.position = parts_->shown(state.position);
  return state;
}

Result World::result() const {
  const Model<double>& model = *parts_->model;
  Result result = report_of(*parts_);
  if (model.is_gas()) {
    result.velocities_before = starting_velocities(model.scene());
    result.scene.bodies.resize(model.own_body_count());
    for (Index ball = 0; ball < model.own_body_count(); ++ball) become_ball(result.scene.bodies[ball], *parts_, ball);
    result.after = model.totals(result.scene);
    return result;
  }
  for (Index i = 0; i < model.own_body_count(); ++i) {
    Body& body = result.scene.bodies[i];
    const bool falls = !is_fixed(body);
    take_state(body, parts_->engine->state(i));
    const Vector unwrapped = std::exchange(body.position, parts_->shown(body.position));
    // Along a periodic axis a body keeps on falling.
    if (falls) result.after.energy -= body.mass * dot(result.scene.gravity, unwrapped - body.position);
  }
  parts_->engine->describe(result);
  const double stored = result.after.energy;
  result.after = model.totals(result.scene);
  result.after.energy += stored;
  return result;
}

Result World::summary() const {
  if (parts_->model->is_gas()) {
    Result brief = report_of(*parts_);
    brief.after = parts_->gas_totals();
    return brief;
  }
  Result brief = result();
  brief.scene.bodies = std::vector<Body>();
  brief.scene.joints.clear();
  brief.scene.springs.clear();
  brief.velocities_before = std::vector<Vector>();
  brief.contacts.clear();
  if (brief.run) brief.run->joints.clear();
  return brief;
}

} // namespace carom
