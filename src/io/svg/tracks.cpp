#include "io/svg/tracks.hpp"

#include <map>

namespace carom::detail {

/// A world may gain and lose bodies. One that is added waits in its first place from the start.
void Tracks::follow_names(const Moment& moment) {
  std::vector<std::string> names(moment.scene.bodies.size());
  for (std::size_t body = 0; body < names.size(); ++body) names[body] = body_name(moment.scene, body);
  if (frames_ == 0) start_ = moment.time;
  if (names == names_) return;
  std::map<std::string, std::vector<Key>> earlier;
  for (std::size_t body = 0; body < names_.size(); ++body) earlier[names_[body]] = std::move(keys_[body]);
  keys_.assign(names.size(), {});
  for (std::size_t body = 0; body < names.size(); ++body) {
    keys_[body] = std::move(earlier[names[body]]);
    if (frames_ == 0 || !keys_[body].empty()) continue;
    const BodyState state = moment.state(body);
    for (const double time : {start_, moment.time}) keys_[body].push_back({time, state.position, {}, state.angle, 0});
  }
  names_ = std::move(names);
}

void Tracks::add_frame(const Moment& moment) {
  const std::size_t bodies = moment.scene.bodies.size();
  if (bodies > most_bodies) return;
  follow_names(moment);
  for (std::size_t body = 0; body < bodies; ++body) {
    // The latest frame is always kept, since it may be the last.
    std::vector<Key>& keys = keys_[body];
    if (!keys.empty() && keys.back().frame.value_or(0) % frame_stride_ != 0) keys.pop_back();
    const BodyState state = moment.state(body);
    keys.push_back({moment.time, state.position, state.velocity, state.angle, frames_});
  }
  if (++frames_ / frame_stride_ * bodies <= most_keys) return;
  frame_stride_ *= 2;
  for (std::vector<Key>& keys : keys_) {
    std::erase_if(keys, [this](const Key& key) {
      return key.frame && *key.frame % frame_stride_ != 0 && *key.frame + 1 != frames_;
    });
  }
}

void Tracks::add_bounce(const World& world, std::size_t body) {
  if (!every_bounce_ || body >= keys_.size() || body_name(world.scene(), body) != names_[body]) return;
  const BodyState state = world.state(body);
  keys_[body].push_back({world.time(), state.position, state.velocity, state.angle, {}});
  if (++bounces_ > most_bounces) keep_only_frames();
}

void Tracks::keep_only_frames() {
  every_bounce_ = false;
  for (std::vector<Key>& keys : keys_) std::erase_if(keys, [](const Key& key) { return !key.frame; });
}

} // namespace carom::detail
