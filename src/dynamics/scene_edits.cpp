#include "dynamics/scene_edits.hpp"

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

} // namespace carom::detail
