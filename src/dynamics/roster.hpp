#pragma once

#include "numeric/real.hpp"

#include <cstdint>
#include <vector>

namespace carom::detail {

class Archive;

/// A list whose members each keep one id for life, while their indices move down as others leave. A later member may
/// get the same id, with another generation. Until its first change it takes no memory.
class Roster {
public:
  Roster() = default;
  /// The members' ids are their indices. So many more ids are reserved, and are listed after whoever is a member.
  explicit Roster(Index count, Index reserved = 0) : first_count_(count), reserved_(reserved) {}

  bool has_changed() const { return !places_.empty(); }
  Index count() const { return has_changed() ? static_cast<Index>(order_.size()) : first_count_; }
  Index reserved_count() const { return reserved_; }
  Index first_reserved() const { return first_count_; }
  /// Every id is below this.
  Index id_end() const { return has_changed() ? static_cast<Index>(places_.size()) : first_count_ + reserved_; }

  bool is_reserved(std::size_t id) const { return id >= first_count_ && id - first_count_ < reserved_; }
  bool has(std::size_t id) const { return id < id_end() && !is_reserved(id) && serial(static_cast<Index>(id)) != gone; }
  /// The reserved ids follow the members.
  Index id_at(std::size_t index) const {
    if (!has_changed()) return static_cast<Index>(index);
    return index < order_.size() ? order_[index] : static_cast<Index>(first_count_ + (index - order_.size()));
  }
  std::size_t index_of(Index id) const;
  std::uint32_t generation(Index id) const { return has_changed() ? places_[id].generation : 0; }
  /// Counts up in the order of joining.
  std::uint64_t serial(Index id) const { return has_changed() ? places_[id].serial : id; }

  /// Returns the id of a new last member.
  Index add();
  void remove(Index id);
  /// Makes each member's serial its index.
  void renumber();

  /// Loading renumbers.
  void persist(Archive& archive);

private:
  static constexpr std::uint64_t gone = ~std::uint64_t{0};
  struct Place {
    std::uint64_t serial = gone;
    std::uint32_t generation = 0;
  };

  void list();

  Index first_count_ = 0;
  Index reserved_ = 0;
  /// The ids by index, and the places by id.
  std::vector<Index> order_;
  std::vector<Place> places_;
  std::vector<Index> free_;
  std::uint64_t next_serial_ = 0;
};

} // namespace carom::detail
