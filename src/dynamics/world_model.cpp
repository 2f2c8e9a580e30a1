#include "dynamics/world_model.hpp"

#include "storage/record.hpp"

#include <charconv>

namespace carom::detail {

Rosters Rosters::of(const Model<double>& model) {
  const Index count = model.own_body_count();
  return {Roster(count, model.body_count() - count), Roster(static_cast<Index>(model.scene().joints.size())),
          Roster(static_cast<Index>(model.scene().springs.size())), count};
}

void Rosters::persist(Archive& archive) {
  CAROM_PERSIST_ALL(Record(archive), *this, of_bodies, of_joints, of_springs, number)
}

template <class Item>
void WorldModel::Links<Item>::take(const std::vector<Item>& listed, const Roster& roster, const Roster& bodies) {
  items = listed;
  for (std::size_t i = 0; i < items.size(); ++i) {
    for (std::size_t* end : {&items[i].a, &items[i].b}) {
      if (*end == ground) continue;
      *end = bodies.id_at(*end);
      by_body.emplace(static_cast<Index>(*end), roster.id_at(i));
    }
  }
}

template <class Item> void WorldModel::Links<Item>::remove_those_of(Index body, Roster& roster) {
  std::vector<Index> ids;
  for (auto [entry, end] = by_body.equal_range(body); entry != end; ++entry) ids.push_back(entry->second);
  std::sort(ids.begin(), ids.end());
  for (const Index id : ids) {
    if (roster.has(id)) roster.remove(id);
  }
  by_body.erase(body);
}

WorldModel::WorldModel(std::shared_ptr<const Model<double>> start, Rosters rosters)
    : start_(std::move(start)), rosters_(std::move(rosters)), has_friction_(start_->has_friction()) {
  const Scene& scene = start_->scene();
  if (bodies().count() != start_->own_body_count() ||
      bodies().count() + bodies().reserved_count() != start_->body_count() ||
      rosters_.joints.count() != scene.joints.size() || rosters_.springs.count() != scene.springs.size())
    refuse("the saved state is damaged: its ids are not those of its scene.");
  for (Roster* roster : {&rosters_.bodies, &rosters_.joints, &rosters_.springs}) roster->renumber();
  joints_.take(scene.joints, rosters_.joints, bodies());
  springs_.take(scene.springs, rosters_.springs, bodies());
}

double WorldModel::radius(Index id) const {
  if (const Index index = start_index(id); index != no_index) return start_->radius(index);
  return body(id).shape.kind == ShapeKind::ball ? body(id).shape.radius : 0;
}

double WorldModel::size(Index id) const {
  const Index index = start_index(id);
  return index == no_index ? added_.at(id).size : start_->size(index);
}

DragRates WorldModel::drag(Index id) const {
  const auto set = drags_.find(id);
  return set != drags_.end() ? set->second : DragRates{body(id).linear_drag, body(id).angular_drag};
}

std::string WorldModel::name(std::size_t id) const {
  if (id == ground) return start_->name(ground);
  if (const Index index = start_index(static_cast<Index>(id)); index != no_index) return start_->name(index);
  const Added& added = added_.at(static_cast<Index>(id));
  return added.body.name.empty() ? std::to_string(added.number) : added.body.name;
}

Index WorldModel::find_name(const std::string& name) {
  if (!ids_by_name_) {
    ids_by_name_.emplace();
    for (std::size_t index = 0; index < bodies().count() && !start_->is_gas(); ++index) {
      const Index id = bodies().id_at(index);
      if (!body(id).name.empty()) ids_by_name_->emplace(body(id).name, id);
    }
    for (const auto& [id, added] : added_) ids_by_name_->emplace(this->name(id), id);
  }
  if (const auto found = ids_by_name_->find(name); found != ids_by_name_->end()) return found->second;

  Index number = no_index;
  std::from_chars(name.data(), name.data() + name.size(), number);
  if (number >= start_->own_body_count()) return no_index;
  // The bodies are still in the order of their serials.
  std::size_t low = 0;
  for (std::size_t high = bodies().count(); low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (bodies().serial(bodies().id_at(middle)) < number) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < bodies().count() && this->name(bodies().id_at(low)) == name ? bodies().id_at(low) : no_index;
}

std::vector<Index> WorldModel::joints_of(Index body) const {
  std::vector<Index> ids;
  for (auto [entry, end] = joints_.by_body.equal_range(body); entry != end; ++entry) {
    if (rosters_.joints.has(entry->second)) ids.push_back(entry->second);
  }
  return ids;
}

/// Its index may be the name that another kept when it moved down.
std::uint64_t WorldModel::free_number() {
  const auto is_taken = [this](std::uint64_t number) { return find_name(std::to_string(number)) != no_index; };
  if (!is_taken(bodies().count())) return bodies().count();
  std::uint64_t number = std::max<std::uint64_t>(rosters_.next_number, bodies().count());
  while (is_taken(number)) ++number;
  return number;
}

Index WorldModel::add(Body body, double size, std::uint64_t number) {
  const Index id = rosters_.bodies.add();
  if (body.name.empty()) rosters_.next_number = std::max(rosters_.next_number, number + 1);
  has_friction_ = has_friction_ || is_rough(body.surface);
  added_[id] = {std::move(body), size, number};
  if (ids_by_name_) ids_by_name_->emplace(name(id), id);
  return id;
}

void WorldModel::remove(Index id) {
  unlink(id);
  if (ids_by_name_) ids_by_name_->erase(name(id));
  added_.erase(id);
  drags_.erase(id);
  rosters_.bodies.remove(id);
}

void WorldModel::unlink(Index id) {
  joints_.remove_those_of(id, rosters_.joints);
  springs_.remove_those_of(id, rosters_.springs);
}

Body WorldModel::listed_body(std::size_t index) const {
  const Index id = bodies().id_at(index);
  Body listed = body(id);
  listed.linear_drag = drag(id).linear;
  listed.angular_drag = drag(id).angular;
  if (start_->is_gas() && start_index(id) != no_index) {
    listed.shape.radius = radius(id);
    listed.mass = mass(id);
  }
  const std::uint64_t number = start_index(id) == no_index ? added_.at(id).number : start_index(id);
  if (listed.name.empty() && number != index) listed.name = std::to_string(number);
  return listed;
}

Scene WorldModel::scene_without_bodies() const {
  Scene scene = settings();
  const auto list = [this](auto link) {
    link.a = index_of(link.a);
    link.b = index_of(link.b);
    return link;
  };
  for (Index i = 0; i < rosters_.joints.count(); ++i) scene.joints.push_back(list(joint(rosters_.joints.id_at(i))));
  for (Index i = 0; i < rosters_.springs.count(); ++i) scene.springs.push_back(list(spring(rosters_.springs.id_at(i))));
  return scene;
}

ContactResult WorldModel::listed(ContactResult contact) const {
  contact.a = index_of(contact.a);
  contact.b = index_of(contact.b);
  if (contact.a < contact.b) return contact;
  std::swap(contact.a, contact.b);
  for (Vector* vector : {&contact.normal, &contact.friction_impulse, &contact.friction_force})
    *vector = Vector{} - *vector;
  return contact;
}

} // namespace carom::detail
