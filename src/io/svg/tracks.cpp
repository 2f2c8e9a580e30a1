#include "io/svg/tracks.hpp"

#include "storage/record.hpp"

#include <map>

namespace carom::detail {

/// A world may gain and lose bodies. One that is added waits in its first place from the start.
void Tracks::follow_names(const Moment& moment) {
  std::vector<std::string> names(moment.count);
  for (std::size_t body = 0; body < names.size(); ++body) names[body] = moment.name(body);
  if (frames_ == 0) start_ = moment.time;
  if (names == names_) return;
  std::map<std::string, std::vector<Key>> earlier;
  for (std::size_t body = 0; body < names_.size(); ++body) earlier[names_[body]] = std::move(keys_[body]);
  keys_.assign(names.size(), {});
  for (std::size_t body = 0; body < names.size(); ++body) {
    keys_[body] = std::move(earlier[names[body]]);
    if (frames_ == 0 || !keys_[body].empty()) continue;
    const BodyState state = moment.state(body);
    for (const double time : {start_, moment.time})
      keys_[body].push_back({time, state.position, {}, state.angle, 0, state.orientation});
  }
  names_ = std::move(names);
}

void Tracks::add_frame(const Moment& moment) {
  const std::size_t bodies = moment.count;
  if (bodies > most_bodies) return;
  follow_names(moment);
  for (std::size_t body = 0; body < bodies; ++body) {
    // The latest frame is always kept, since it may be the last.
    std::vector<Key>& keys = keys_[body];
    if (!keys.empty() && keys.back().frame.value_or(0) % frame_stride_ != 0) keys.pop_back();
    const BodyState state = moment.state(body);
    keys.push_back(
        {moment.time, state.position, state.velocity, state.angle, frames_, state.orientation, state.removed});
  }
  if (++frames_ / frame_stride_ * bodies <= most_keys) return;
  frame_stride_ *= 2;
  for (std::vector<Key>& keys : keys_) {
    std::erase_if(keys, [this](const Key& key) {
      return key.frame && *key.frame % frame_stride_ != 0 && *key.frame + 1 != frames_;
    });
  }
}

void Tracks::add_bounce(const Moment& moment, std::size_t body, bool removed) {
  if (!every_bounce_ || body >= keys_.size() || moment.name(body) != names_[body]) return;
  const BodyState state = moment.state(body);
  keys_[body].push_back({moment.time, state.position, state.velocity, state.angle, {}, state.orientation, removed});
  if (++bounces_ > most_bounces) keep_only_frames();
}

void Tracks::keep_only_frames() {
  every_bounce_ = false;
  for (std::vector<Key>& keys : keys_) std::erase_if(keys, [](const Key& key) { return !key.frame; });
}

void Tracks::Key::persist(Archive& archive) {
  CAROM_PERSIST_ALL(Record(archive), *this, when, place, speed, turn, number, attitude, gone)
}

void Tracks::persist(Archive& archive){
    CAROM_PERSIST_ALL(Record(archive), *this, tracks, names, start, frames, frame_stride, bounces, every_bounce)}

Tracks::Key key_at(const std::vector<Tracks::Key>& keys, double time, const Periods& periods) {
  const auto next =
      std::partition_point(keys.begin() + 1, keys.end() - 1, [&](const Tracks::Key& key) { return key.time < time; });
  const Tracks::Key& last = *(next - 1);
  const double share = next->time > last.time ? (time - last.time) / (next->time - last.time) : 1;
  Tracks::Key key = share < 0.999 ? last : *next;
  const Vector step = next->position - last.position;
  if (periods.shortest(step) != step) return key;
  key.position = last.position + step * share;
  key.angle = last.angle + (next->angle - last.angle) * share;
  // A quaternion and its negative are one turn, and need not have unit length.
  const Quaternion& p = last.orientation;
  const Quaternion& q = next->orientation;
  const double kept = p.w * q.w + p.x * q.x + p.y * q.y + p.z * q.z < 0 ? share - 1 : 1 - share;
  key.orientation = {kept * p.w + share * q.w, kept * p.x + share * q.x, kept * p.y + share * q.y,
                     kept * p.z + share * q.z};
  return key;
}

} // namespace carom::detail
