// A run as an animation. Where that is not played, it shows the final state and the paths to it.
#include "collision/broad_phase/periods.hpp"
#include "io/svg/flipbook.hpp"
#include "io/svg/pictures.hpp"
#include "io/svg/solids.hpp"
#include "io/svg/tracks.hpp"
#include "io/write/format.hpp"
#include "scene/drives.hpp"
#include "scene/model.hpp"
#include "text/words.hpp"

namespace carom::detail {
namespace {

using Keys = std::vector<Tracks::Key>;

constexpr std::size_t most_arrows = 300;
constexpr std::size_t most_shaded_arrows = 8;
constexpr std::size_t most_trails = 40;

/// The keys that a straight-line animation needs. Crossing a periodic side is two keys at one time.
Keys turning_points(const Keys& keys, const Periods& periods, const Scene& scene, const Body& body) {
  if (body.oscillation) return keys; // its velocity does not tell of it
  Keys kept{keys.front()};
  for (std::size_t i = 1; i < keys.size(); ++i) {
    const Tracks::Key& key = keys[i];
    const Tracks::Key& previous = keys[i - 1];
    const Vector step = key.position - previous.position;
    const bool wrapped = periods.shortest(step) != step;
    const bool deflected = key.velocity != previous.velocity;
    // A body that is not named in an impact can still be moved by it, some time after the last key.
    if (deflected && key.frame && kept.back().time < previous.time) kept.push_back(previous);
    // Across a sheared side it also jumps along x.
    const bool slid = is_sheared(scene) && periods.shortest(step).y != step.y;
    const Vector flown = slid ? Vector{0, periods.shortest(step).y} : periods.shortest(step);
    if (wrapped) kept.push_back({key.time, previous.position + flown, key.velocity, key.angle, {}});
    if (wrapped || deflected || key.angle != previous.angle || i + 1 == keys.size()) kept.push_back(key);
  }
  return kept;
}

/// The body as it was at that key.
Body posed(Body body, const Tracks::Key& key) {
  body.position = key.position;
  body.velocity = key.velocity;
  body.angle = key.angle;
  body.orientation = key.orientation;
  body.removed = key.removed;
  return body;
}

class RunPicture {
public:
  RunPicture(const Result& result, const Tracks& tracks)
      : result_(result), scene_(result.scene), tracks_(tracks),
        has_arrows_(crowd_of(scene_) <= (needs_shading(scene_) ? most_shaded_arrows : most_arrows)),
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
        animated && crowd_of(scene_) <= most_trails && tracks_.has_every_bounce() && result_.collisions <= 400;
    const bool solid = canvas_.view().kind == View::Kind::solid;
    // A plane or a mesh that moves is drawn on each page.
    const bool pistons = std::any_of(scene_.bodies.begin(), scene_.bodies.end(), [](const Body& body) {
      return is_backdrop(body) && (!is_zero(body.velocity) || body.oscillation ||
                                   (body.shape.kind == ShapeKind::mesh && !is_zero(body.spin)));
    });
    std::vector<Canvas::Key> legend;
    if (has_arrows_) legend.push_back({ink::after, "velocity"});
    std::string svg = canvas_.begin(subtitle_of(result_), legend);
    if (canvas_.view().is_shaded() && !(animated && pistons)) svg += backdrop(canvas_, scene_.bodies);
    for (std::size_t body = 0; trails && body < scene_.bodies.size(); ++body) svg += trail(body);
    if (solid && animated) {
      svg += flipbook([&](double share) { return page_at(start_ + share * (scene_.time - start_), pistons); });
    } else if (solid) {
      for (const std::string& element : page(scene_.bodies)) svg += element;
    } else {
      for (const std::size_t index : painting_order(canvas_)) svg += moving_body(index, animated);
    }
    for (const Canvas::Link& link : canvas_.links()) svg += animated ? moving_link(link) : canvas_.link(link);
    return svg + Canvas::end();
  }

private:
  std::vector<std::string> page(const std::vector<Body>& bodies) const {
    std::vector<std::string> elements = solid_figures(canvas_, bodies);
    for (std::size_t index = 0; index < bodies.size(); ++index) {
      const Body& body = bodies[index];
      const std::string marks = arrow(body, {}) + canvas_.label(index);
      if (!marks.empty() && !body.removed)
        elements.push_back(
            fmt::format(R"svg(<g transform="translate({})">{}</g>)svg", canvas_.at(body.position), marks));
    }
    return elements;
  }

  std::vector<std::string> page_at(double time, bool with_backdrop) const {
    std::vector<Body> bodies = scene_.bodies;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      bodies[i] = posed(bodies[i], key_at(tracks_.keys()[i], time, periods_));
      carry_body(bodies[i], scene_, scene_.time, time);
    }
    std::vector<std::string> elements = page(bodies);
    if (with_backdrop) elements.insert(elements.begin(), backdrop(canvas_, bodies));
    return elements;
  }

  std::string moving_body(std::size_t index, bool animated) const {
    const Body& body = scene_.bodies[index];
    if (body.removed && (!animated || tracks_.keys()[index].front().removed)) return "";
    const Keys keys = animated ? turning_points(tracks_.keys()[index], periods_, scene_, body) : Keys{};
    const bool moves =
        std::any_of(keys.begin(), keys.end(), [&](const Tracks::Key& key) { return key.position != body.position; });
    return fmt::format(R"svg(<g transform="translate({})"{}>{}{}{}{}{}{}</g>)svg"
                       "\n",
                       canvas_.at(body.position), body.removed ? R"( visibility="hidden")" : "",
                       body.removed ? vanishing(tracks_.keys()[index]) : "", moves ? motion(keys) : "",
                       growing(body, keys, turning_shape(body, keys)),
                       scene_.dimension == 3 ? rolling_mark(body, animated ? tracks_.keys()[index] : Keys{}) : "",
                       arrow(body, moves ? keys : Keys{}), canvas_.label(index));
  }

  std::string vanishing(const Keys& keys) const {
    const auto taken = std::find_if(keys.begin(), keys.end() - 1, [](const Tracks::Key& key) { return key.removed; });
    return fmt::format(R"(<animate attributeName="visibility" calcMode="discrete" {}/>)",
                       timeline({keys.front(), *taken}, [](const Tracks::Key& key) {
                         return std::string(key.removed ? "hidden" : "visible");
                       }));
  }

  std::string rolling_mark(const Body& ball, Keys keys) const {
    const auto path = [&](const Tracks::Key& key) { return spin_mark_path(canvas_, posed(ball, key)); };
    if (spin_mark_path(canvas_, ball).empty()) return "";
    keys.erase(std::unique(keys.begin(), keys.end(),
                           [&](const Tracks::Key& a, const Tracks::Key& b) { return path(a) == path(b); }),
               keys.end());
    return spin_mark(canvas_, ball, {},
                     keys.size() < 2
                         ? ""
                         : fmt::format(R"(<animate attributeName="d" calcMode="discrete" {}/>)", timeline(keys, path)));
  }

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
      if (has_arrows_ && !is_zero(body.velocity)) region.include(body.position + body.velocity * arrow_time);
    }
    for (std::size_t body = 0; body < tracks_.keys().size(); ++body) {
      const Shape& shape = scene_.bodies[body].shape;
      if (shape.kind == ShapeKind::plane && is_zero(scene_.bodies[body].velocity) && !scene_.bodies[body].oscillation)
        continue;
      Body turned{.shape = shape};
      for (const Tracks::Key& key : tracks_.keys()[body]) {
        turned.angle = key.angle;
        turned.orientation = key.orientation;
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
      times += fmt::format("{:.5g};", playing_share * (key.time - start_) / (scene_.time - start_));
      values += value_of(key) + ';';
    }
    return fmt::format(R"(dur="{}s" repeatCount="indefinite" keyTimes="{}1" values="{}{}")", loop_seconds, times,
                       values, value_of(keys.back()));
  }

  std::string motion(const Keys& keys) const {
    return fmt::format(R"(<animateTransform attributeName="transform" type="translate" {}/>)",
                       timeline(keys, [this](const Tracks::Key& key) { return canvas_.at(key.position); }));
  }

  std::string growing(const Body& body, const Keys& keys, const std::string& figure) const {
    if (scene_.growth_rate == 0 || is_scenery(body) || keys.empty()) return figure;
    const auto scale = [this](const Tracks::Key& key) { return fmt::format("{:.4f}", growth_at(scene_, key.time)); };
    return fmt::format(R"(<g><animateTransform attributeName="transform" type="scale" {}/>{}</g>)",
                       timeline({keys.front(), keys.back()}, scale), figure);
  }

  std::string turning_shape(Body body, const Keys& keys) const {
    const auto turned = [&](const Tracks::Key& key) { return key.angle != body.angle; };
    const std::string mark = scene_.dimension == 2 ? spin_mark(canvas_, body) : "";
    std::string figure = body_figure(canvas_, body) + mark;
    if ((body.shape.kind == ShapeKind::ball && mark.empty()) || std::none_of(keys.begin(), keys.end(), turned))
      return figure;
    const auto degrees = [&](const Tracks::Key& key) {
      return fmt::format("{:.2f}", (body.angle - key.angle) * 180 / pi);
    };
    return fmt::format(R"(<g><animateTransform attributeName="transform" type="rotate" {}/>{}</g>)",
                       timeline(keys, degrees), figure);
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
        const Vector own = pose_of(body).turned_back(link.ends.at(end) - body.position);
        const Tracks::Key key = key_at(tracks_.keys()[link.bodies.at(end)], time);
        moved.ends.at(end) = pose_from(key.position, key.angle, key.orientation).placed(own);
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
    if (!has_arrows_ || (keys.empty() && is_zero(body.velocity))) return "";
    const auto path = [this](const auto& mover) { return canvas_.arrow_path(mover.velocity * arrow_time_); };
    return fmt::format(
        R"(<path d="{}" fill="{}">{}</path>)", path(body), ink::after,
        keys.empty() ? ""
                     : fmt::format(R"(<animate attributeName="d" calcMode="discrete" {}/>)", timeline(keys, path)));
  }

  std::string trail(std::size_t body) const {
    const Keys keys = turning_points(tracks_.keys()[body], periods_, scene_, scene_.bodies[body]);
    if (is_scenery(scene_.bodies[body]) || keys[0].removed) return "";
    std::string path;
    for (std::size_t i = 0; i < keys.size(); ++i)
      path += (i == 0 || keys[i].time == keys[i - 1].time ? 'M' : 'L') + canvas_.at(keys[i].position);

    return fmt::format(
        R"svg(<path d="{}" fill="none" stroke="{}" stroke-width=".8" stroke-opacity=".7"/><g transform="translate({})">{}</g>)svg"
        "\n",
        path, canvas_.view().kind == View::Kind::above ? ink::line : ink::before, canvas_.at(keys[0].position),
        body_figure(canvas_, posed(scene_.bodies[body], keys[0]), true));
  }

  const Result& result_;
  const Scene& scene_;
  const Tracks& tracks_;
  bool has_arrows_;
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
  void persist(Archive& archive) override { archive(tracks_); }
  void add_frame(const Moment& moment) override { tracks_.add_frame(moment); }
  void add_collision(const World& world, const ContactResult& contact) override {
    const Moment moment = Moment::of(world);
    tracks_.add_bounce(moment, contact.a, is_pocket(moment.scene, contact.b));
    tracks_.add_bounce(moment, contact.b, is_pocket(moment.scene, contact.a));
  }
  void finish(const Result& result) override {
    file.stream() << (result.run ? RunPicture(result, tracks_).draw() : impact_picture(result));
  }

private:
  Tracks tracks_;
};

} // namespace

std::string still_picture(const Result& result) {
  if (!result.run) return impact_picture(result);
  Tracks tracks;
  tracks.add_frame(Moment::of(result.scene));
  return RunPicture(result, tracks).draw();
}

std::unique_ptr<Output::Format> svg_picture(const std::filesystem::path& path) {
  return std::make_unique<Picture>(path);
}

} // namespace carom::detail
