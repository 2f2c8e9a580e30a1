#include "world/scene_edits.hpp"

#include "collision/shapes/pose.hpp"
#include "text/words.hpp"

#include <set>

namespace carom::detail {
namespace {

template <class Item> void drop_those_on(std::size_t body, std::vector<Item>& items) {
  std::erase_if(items, [&](const Item& item) { return item.a == body || item.b == body; });
  for (Item& item : items) {
    for (std::size_t* end : {&item.a, &item.b}) *end -= *end > body && *end != ground ? 1 : 0;
  }
}

} // namespace

void add_to(Scene& scene, Body body) {
  if (body.name.empty()) {
    // Its index may be the name that another kept when it moved down.
    std::set<std::string_view> taken;
    for (const Body& other : scene.bodies) taken.insert(other.name);
    std::size_t number = scene.bodies.size();
    while (taken.contains(std::to_string(number))) ++number;
    if (number > scene.bodies.size()) body.name = std::to_string(number);
  }
  scene.bodies.push_back(std::move(body));
}

void remove_from(Scene& scene, std::size_t body) {
  for (std::size_t i = body + 1; i < scene.bodies.size(); ++i) scene.bodies[i].name = body_name(scene, i);
  scene.bodies.erase(scene.bodies.begin() + static_cast<std::ptrdiff_t>(body));
  drop_those_on(body, scene.joints);
  drop_those_on(body, scene.springs);
}

void take_state(Body& body, const BodyState& state) {
  body.position = state.position;
  body.velocity = state.velocity;
  body.angle = state.angle;
  body.orientation = state.orientation;
  body.spin = state.spin;
  body.removed = state.removed;
}

void put_in(Scene& scene, const std::vector<BodyState>& states) {
  const auto is_moved = [&](std::size_t index) {
    if (index == ground) return false;
    const Body& body = scene.bodies[index];
    const BodyState& state = states[index];
    return body.position != state.position || body.angle != state.angle || body.orientation != state.orientation;
  };
  for (const Joint& joint : scene.joints) {
    if (!is_moved(joint.a) && !is_moved(joint.b)) continue;
    refuse("body {} has a joint, so it cannot be moved. Start a new world from an edited scene.",
           in_quotes(body_name(scene, is_moved(joint.a) ? joint.a : joint.b)));
  }
  const auto carry = [&](std::size_t index, Vector& point) {
    if (!is_moved(index)) return;
    const Pose<double> from = pose_of(scene.bodies[index]);
    const BodyState& to = states[index];
    point = pose_from(to.position, to.angle, to.orientation).placed(from.turned_back(point - from.origin));
  };
  for (Spring& spring : scene.springs) {
    spring.length = spring.length.value_or(length(spring.points[1] - spring.points[0]));
    carry(spring.a, spring.points[0]);
    carry(spring.b, spring.points[1]);
  }
  for (std::size_t index = 0; index < states.size(); ++index) take_state(scene.bodies[index], states[index]);
}

} // namespace carom::detail
