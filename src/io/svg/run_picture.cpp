// A run as an animation. Where that is not played, it shows the final state and the paths to it.
#include "geometry/periods.hpp"
#include "io/svg/pictures.hpp"
#include "io/svg/tracks.hpp"
#include "scene/model.hpp"
#include "text/words.hpp"

namespace carom::detail {
namespace {

using Keys = std::vector<Tracks::Key>;

constexpr double seconds = 8;
/// The share of each loop that plays; the final state stands for the rest.
constexpr double playing = 0.85;
constexpr std::size_t most_arrows = 300;
constexpr std::size_t most_trails = 40;

/// The keys that a straight-line animation needs. Crossing a periodic side is two keys at one time.
Keys turning_points(const Keys& keys, const Periods& periods) {
  Keys kept{keys.front()};
  for (std::size_t i = 1; i < keys.size(); ++i) {
    const Tracks::Key& key = keys[i];
    const Tracks::Key& previous = keys[i - 1];
    const Vector step = key.position - previous.position;
    const bool wrapped = periods.shortest(step) != step;
    const bool deflected = key.velocity != previous.velocity;
    // A body that is not named in an impact can still be moved by it, some time after the last key.
    if (deflected && key.frame && kept.back().time < previous.time) kept.push_back(previous);
    if (wrapped) kept.push_back({key.time, previous.position + periods.shortest(step), key.velocity, key.angle, {}});
    if (wrapped || deflected || key.angle != previous.angle || i + 1 == keys.size()) kept.push_back(key);
  }
  return kept;
}

/// Where a body has a point of its own frame, between the keys on either side of `time`.
Vector carried_point(const Keys& keys, const Vector& own, double time) {
  const auto next =
      std::partition_point(keys.begin() + 1, keys.end() - 1, [&](const Tracks::Key& key) { return key.time < time; });
  const Tracks::Key& last = *(next - 1);
  const double share = next->time > last.time ? (time - last.time) / (next->time - last.time) : 1;
  const Vector position = last.position + (next->position - last.position) * share;
  return pose_from(position, last.angle + (next->angle - last.angle) * share, {}).placed(own);
}

class RunPicture {
public:
  RunPicture(const Result& result, const Tracks& tracks)
      : result_(result), scene_(result.scene), tracks_(tracks),
        arrow_time_(arrow_time(scene_, region(0), fastest_speed()) / 2), canvas_(scene_, region(arrow_time_)) {
    Vector lengths;
    for (int axis = 0; scene_.domain && axis < scene_.dimension; ++axis) {
      if (scene_.domain->periodic.at(axis) && !has_points_in_space(scene_))
        lengths[axis] = scene_.domain->max[axis] - scene_.domain->min[axis];
    }
    periods_ = Periods::of(lengths);
    if (!tracks.keys().empty()) start_ = tracks.keys()[0].front().time;
  }

  std::string draw() const {
    const bool animated = !tracks_.keys().empty() && scene_.time > start_;
    const bool trails =
        animated && scene_.bodies.size() <= most_trails && tracks_.has_every_bounce() && result_.collisions <= 400;
    std::vector<Canvas::Key> legend;
    if (has_arrows()) legend.push_back({ink::after, "velocity"});
    std::string svg = canvas_.begin(subtitle_of(result_), legend);
    for (std::size_t body = 0; trails && body < scene_.bodies.size(); ++body) svg += trail(body);
    for (const std::size_t index : canvas_.painting_order()) {
      const Body& body = scene_.bodies[index];
      const Keys keys = animated ? turning_points(tracks_.keys()[index], periods_) : Keys{};
      const bool moves =
          std::any_of(keys.begin(), keys.end(), [&](const Tracks::Key& key) { return key.position != body.position; });
      svg += fmt::format(R"svg(<g transform="translate({})">{}{}{}{}</g>)svg"
                         "\n",
                         canvas_.at(body.position), moves ? motion(keys) : "", turning_shape(body, keys),
                         arrow(body, moves ? keys : Keys{}), canvas_.label(index));
    }
    for (const Canvas::Link& link : canvas_.links()) svg += animated ? moving_link(link) : canvas_.link(link);
    return svg + Canvas::end();
  }

private:
  bool has_arrows() const { return scene_.bodies.size() <= most_arrows; }

  double fastest_speed() const {
    double fastest = 0;
    for (const Body& body : scene_.bodies) fastest = std::max(fastest, length(body.velocity));
    for (const Keys& keys : tracks_.keys()) {
      for (const Tracks::Key& key : keys) fastest = std::max(fastest, length(key.velocity));
    }
    return fastest;
  }

  /// All that the run covered, and the last arrows.
  Bounds region(double arrow_time) const {
    Bounds region = Canvas::region_of(scene_);
    for (const Body& body : scene_.bodies) {
      if (has_arrows() && !is_zero(body.velocity)) region.include(body.position + body.velocity * arrow_time);
    }
    for (std::size_t body = 0; body < tracks_.keys().size(); ++body) {
      const Shape& shape = scene_.bodies[body].shape;
      if (shape.kind == ShapeKind::plane && is_zero(scene_.bodies[body].velocity)) continue;
      Body turned{.shape = shape};
      for (const Tracks::Key& key : tracks_.keys()[body]) {
        turned.angle = key.angle;
        const bool round = shape.kind == ShapeKind::ball || shape.kind == ShapeKind::plane;
        region.include(round ? Bounds::around(key.position, shape.radius)
                             : Canvas::region_of(turned, scene_.dimension).shifted(key.position));
      }
    }
    return region;
  }

  template <class Value> std::string timeline(const Keys& keys, Value value_of) const {
    std::string times;
    std::string values;
    for (const Tracks::Key& key : keys) {
      times += fmt::format("{:.5g};", playing * (key.time - start_) / (scene_.time - start_));
      values += value_of(key) + ';';
    }
    return fmt::format(R"(dur="{}s" repeatCount="indefinite" keyTimes="{}1" values="{}{}")", seconds, times, values,
                       value_of(keys.back()));
  }

  std::string motion(const Keys& keys) const {
    return fmt::format(R"(<animateTransform attributeName="transform" type="translate" {}/>)",
                       timeline(keys, [this](const Tracks::Key& key) { return canvas_.at(key.position); }));
  }

  std::string turning_shape(Body body, const Keys& keys) const {
    const auto turned = [&](const Tracks::Key& key) { return key.angle != body.angle; };
    if (body.shape.kind == ShapeKind::ball || std::none_of(keys.begin(), keys.end(), turned))
      return canvas_.shape(body);
    const auto degrees = [&](const Tracks::Key& key) {
      return fmt::format("{:.2f}", (body.angle - key.angle) * 180 / pi);
    };
    return fmt::format(R"(<g><animateTransform attributeName="transform" type="rotate" {}/>{}</g>)",
                       timeline(keys, degrees), canvas_.shape(body));
  }

  std::string moving_link(const Canvas::Link& link) const {
    Keys keys;
    for (const std::size_t body : link.bodies) {
      if (body != ground) keys.insert(keys.end(), tracks_.keys()[body].begin(), tracks_.keys()[body].end());
    }
    std::stable_sort(keys.begin(), keys.end(),
                     [](const Tracks::Key& a, const Tracks::Key& b) { return a.time < b.time; });
    keys.erase(std::unique(keys.begin(), keys.end(),
                           [](const Tracks::Key& a, const Tracks::Key& b) { return a.time == b.time; }),
               keys.end());
    const auto link_at = [&](double time) {
      Canvas::Link moved = link;
      for (std::size_t end = 0; end < 2; ++end) {
        if (link.bodies.at(end) == ground) continue;
        const Body& body = scene_.bodies[link.bodies.at(end)];
        const Vector own = pose_from(body.position, body.angle, {}).turned_back(link.ends.at(end) - body.position);
        moved.ends.at(end) = carried_point(tracks_.keys()[link.bodies.at(end)], own, time);
      }
      return moved;
    };
    const auto animation = [&](auto path_of) {
      return fmt::format(R"(<animate attributeName="d" {}/>)",
                         timeline(keys, [&](const Tracks::Key& key) { return path_of(link_at(key.time)); }));
    };
    return canvas_.link(link, animation([this](const Canvas::Link& moved) { return canvas_.line_path(moved); }),
                        animation([this](const Canvas::Link& moved) { return canvas_.ends_path(moved); }));
  }

  std::string arrow(const Body& body, const Keys& keys) const {
    if (!has_arrows() || (keys.empty() && is_zero(body.velocity))) return "";
    const auto path = [this](const auto& mover) { return canvas_.arrow_path(mover.velocity * arrow_time_); };
    return fmt::format(
        R"(<path d="{}" fill="{}">{}</path>)", path(body), ink::after,
        keys.empty() ? ""
                     : fmt::format(R"(<animate attributeName="d" calcMode="discrete" {}/>)", timeline(keys, path)));
  }

  std::string trail(std::size_t body) const {
    const Keys keys = turning_points(tracks_.keys()[body], periods_);
    if (is_fixed(scene_.bodies[body])) return "";
    std::string path;
    for (std::size_t i = 0; i < keys.size(); ++i)
      path += (i == 0 || keys[i].time == keys[i - 1].time ? 'M' : 'L') + canvas_.at(keys[i].position);
    Body start = scene_.bodies[body];
    start.angle = keys[0].angle;
    return fmt::format(
        R"svg(<path d="{}" fill="none" stroke="{}" stroke-width=".8" stroke-opacity=".7"/><g transform="translate({})">{}</g>)svg"
        "\n",
        path, ink::before, canvas_.at(keys[0].position), canvas_.shape(start, true));
  }

  const Result& result_;
  const Scene& scene_;
  const Tracks& tracks_;
  double arrow_time_;
  Canvas canvas_;
  Periods periods_;
  double start_ = 0;
};

class Picture : public Output::Format {
public:
  using Format::Format;

  bool is_picture() const override { return true; }
  bool wants_collisions() const override { return true; }
  void add_frame(const Moment& moment) override { tracks_.add_frame(moment); }
  void add_collision(const World& world, const ContactResult& contact) override {
    tracks_.add_bounce(world, contact.a);
    tracks_.add_bounce(world, contact.b);
  }
  void finish(const Result& result) override {
    file.stream() << (result.run ? RunPicture(result, tracks_).draw() : impact_picture(result));
  }

private:
  Tracks tracks_;
};

} // namespace

std::unique_ptr<Output::Format> svg_picture(const std::filesystem::path& path) {
  return std::make_unique<Picture>(path);
}

} // namespace carom::detail
