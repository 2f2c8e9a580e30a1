// What a running world is made of: the scene that it started from, with the bodies that have come and gone since.
// The engines know each body by its id, and users by its index.
#pragma once

#include "dynamics/roster.hpp"
#include "dynamics/stress.hpp"
#include "scene/drives.hpp"
#include "scene/model.hpp"

#include <memory>
#include <unordered_map>

namespace carom::detail {

/// The ids that a world has given out.
struct Rosters {
  /// The domain's walls have the reserved ids.
  Roster bodies;
  Roster joints;
  Roster springs;
  /// Where the search starts for a number to name a new body by.
  std::uint64_t next_number = 0;

  static Rosters of(const Model<double>& model);
  bool has_changed() const { return bodies.has_changed() || joints.has_changed() || springs.has_changed(); }
  void persist(Archive& archive);
};

/// As a body's `linear_drag` and `angular_drag`.
struct DragRates {
  double linear = 0;
  double angular = 0;

  double fastest() const { return std::max(linear, angular); }
};

class WorldModel {
public:
  /// The rosters list the model's bodies, joints and springs, or it throws InputError.
  WorldModel(std::shared_ptr<const Model<double>> start, Rosters rosters);
  explicit WorldModel(const std::shared_ptr<const Model<double>>& start) : WorldModel(start, Rosters::of(*start)) {}

  const Model<double>& start() const { return *start_; }
  const std::shared_ptr<const Model<double>>& shared_start() const { return start_; }
  /// The scene without its bodies, joints and springs.
  const Scene& settings() const { return start_->settings(); }
  Drift drift() const { return {settings().gravity, Shear::of(settings()).rate}; }
  const Vector& period() const { return start_->period(); }
  Vector wrapped(const Vector& position) const { return start_->wrapped(position); }

  const Rosters& rosters() const { return rosters_; }
  const Roster& bodies() const { return rosters_.bodies; }
  bool is_wall(std::size_t id) const { return bodies().is_reserved(id); }
  /// Its index in `start`, or `no_index` if it was added.
  Index start_index(Index id) const {
    if (is_wall(id)) return start_->own_body_count() + (id - bodies().first_reserved());
    return bodies().serial(id) < start_->own_body_count() ? static_cast<Index>(bodies().serial(id)) : no_index;
  }

  /// As it was when it came. For a ball of a gas, this has all but its radius, mass, position and velocity.
  const Body& body(Index id) const {
    const Index index = start_index(id);
    return index == no_index ? added_.at(id).body : start_->body(index);
  }
  double radius(Index id) const;
  double mass(Index id) const {
    const Index index = start_index(id);
    return index == no_index ? added_.at(id).body.mass : start_->mass(index);
  }
  double size(Index id) const;
  DragRates drag(Index id) const;
  std::string name(std::size_t id) const;
  /// The id of the body with that name, or `no_index`. The first call indexes the names.
  Index find_name(const std::string& name);

  // Either may be the ground.
  double restitution(std::size_t a, std::size_t b, double approach_speed) const {
    return start_->materials().restitution(surface(a), surface(b), approach_speed);
  }
  /// Of lasting contact.
  FrictionCoefficients friction(std::size_t a, std::size_t b) const {
    return has_friction_ ? start_->materials().friction(surface(a), surface(b)) : FrictionCoefficients{};
  }
  Grip grip(std::size_t a, std::size_t b, double slip) const {
    return has_friction_ ? start_->materials().grip(surface(a), surface(b), slip) : Grip{};
  }
  /// The radii are as a `ContactSide`'s.
  Material<double> material(std::size_t a, std::size_t b, double radius_a, double radius_b) const {
    return start_->materials().material(side(a, radius_a), side(b, radius_b));
  }
  bool collide(std::size_t a, std::size_t b) const {
    return !start_->materials().has_ghosts() || start_->materials().collide(surface(a), surface(b));
  }
  bool has_restitution_tables() const { return start_->materials().has_restitution_tables(); }
  /// Whether any body has had some.
  bool has_friction() const { return has_friction_; }

  // With ids at their ends.
  const Joint& joint(Index id) const { return joints_.items[rosters_.joints.serial(id)]; }
  const Spring& spring(Index id) const { return springs_.items[rosters_.springs.serial(id)]; }
  std::vector<Index> joints_of(Index body) const;
  bool has_links() const { return rosters_.joints.count() > 0 || rosters_.springs.count() > 0; }

  /// The number by which the next body is named, if it has no name.
  std::uint64_t free_number();
  /// The body has been checked, and is named by `number` if it has no name. Returns its id.
  Index add(Body body, double size, std::uint64_t number);
  void remove(Index id);
  void set_drag(Index id, const DragRates& drag) { drags_[id] = drag; }
  void set_motor(Index joint, const Motor& motor) { joints_.items[rosters_.joints.serial(joint)].motor = motor; }
  /// Removes the body's joints and springs.
  void unlink(Index id);

  // By index, as users see them.
  std::size_t index_of(std::size_t id) const { return id == ground ? id : bodies().index_of(static_cast<Index>(id)); }
  /// The whole body, with a name if its index is not that.
  Body listed_body(std::size_t index) const;
  /// The settings, with the joints and springs as they were when they came.
  Scene scene_without_bodies() const;
  /// The contact with indices for its ids, and the earlier body first.
  ContactResult listed(ContactResult contact) const;

private:
  struct Added {
    Body body;
    double size = 0;
    std::uint64_t number = 0;
  };
  template <class Item> struct Links {
    /// By serial.
    std::vector<Item> items;
    std::unordered_multimap<Index, Index> by_body;

    void take(const std::vector<Item>& listed, const Roster& roster, const Roster& bodies);
    void remove_those_of(Index body, Roster& roster);
  };

  const Surface* surface(std::size_t id) const {
    return id == ground ? nullptr : &body(static_cast<Index>(id)).surface;
  }
  ContactSide<double> side(std::size_t id, double radius) const {
    return {surface(id), radius, id == ground ? infinity : size(static_cast<Index>(id))};
  }

  std::shared_ptr<const Model<double>> start_;
  Rosters rosters_;
  std::unordered_map<Index, Added> added_;
  /// Those that were set since their bodies came.
  std::unordered_map<Index, DragRates> drags_;
  Links<Joint> joints_;
  Links<Spring> springs_;
  bool has_friction_;
  /// Of all but the bodies of `start` that are named by their index there.
  std::optional<std::unordered_map<std::string, Index>> ids_by_name_;
};

/// A contact time keeps smooth grains bouncing at a bounded rate, where time steps would bring them to rest.
inline bool keeps_chattering(const WorldModel& model) {
  return model.settings().contact_time > 0 && !model.has_friction();
}

} // namespace carom::detail
