#include "dynamics/roster.hpp"

#include "numeric/limits.hpp"
#include "storage/record.hpp"

#include <numeric>

namespace carom::detail {

std::size_t Roster::index_of(Index id) const {
  if (!has_changed()) return id;
  if (is_reserved(id)) return order_.size() + (id - first_count_);
  const auto is_earlier = [&](Index other) { return places_[other].serial < places_[id].serial; };
  return std::partition_point(order_.begin(), order_.end(), is_earlier) - order_.begin();
}

void Roster::list() {
  if (has_changed()) return;
  order_.reserve(with_headroom(first_count_));
  order_.resize(first_count_);
  std::iota(order_.begin(), order_.end(), 0);
  places_.reserve(with_headroom(first_count_ + reserved_));
  places_.resize(first_count_ + reserved_);
  renumber();
}

Index Roster::add() {
  list();
  if (free_.empty()) {
    free_.push_back(static_cast<Index>(places_.size()));
    places_.emplace_back();
  }
  const Index id = order_.emplace_back(free_.back());
  free_.pop_back();
  places_[id].serial = next_serial_++;
  return id;
}

void Roster::remove(Index id) {
  list();
  order_.erase(order_.begin() + static_cast<std::ptrdiff_t>(index_of(id)));
  places_[id] = {gone, places_[id].generation + 1};
  free_.push_back(id);
}

void Roster::renumber() {
  next_serial_ = 0;
  for (const Index id : order_) places_[id].serial = next_serial_++;
}

void Roster::persist(Archive& archive) {
  std::vector<std::uint32_t> generations;
  generations.reserve(places_.size());
  for (const Place& place : places_) generations.push_back(place.generation);
  Record{archive}(first_count_, reserved_, order_, free_, generations);
  if (!archive.is_loading()) return;

  const std::size_t listed = order_.size() + free_.size();
  archive.require(first_count_ <= limit::bodies && reserved_ <= limit::bodies, "its ids are past the limit");
  archive.require(generations.empty() ? listed == 0
                                      : listed + reserved_ == generations.size() && first_count_ <= listed,
                  "some ids are missing");
  Flags seen(generations.size(), 0);
  for (const std::vector<Index>* ids : {&order_, &free_}) {
    for (const Index id : *ids) {
      archive.require(id < seen.size() && !is_reserved(id) && !seen[id], "an id is given twice, or is out of range");
      seen[id] = 1;
    }
  }
  places_.clear();
  for (const std::uint32_t generation : generations) places_.push_back({gone, generation});
  renumber();
}

} // namespace carom::detail
