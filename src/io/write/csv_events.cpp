#include "io/write/csv_cells.hpp"
#include "io/write/format.hpp"
#include "storage/record.hpp"
#include "storage/text_stream.hpp"
#include "world/world_parts.hpp"

namespace carom::detail {
namespace {

class Events : public Output::Format {
public:
  using Format::Format;

  bool grows() const override { return true; }
  void persist(Archive& archive) override { Record{archive}(started_, rough_, names_events_); }

  bool wants_collisions() const override { return true; }
  void add_collision(const World& world, const ContactResult& contact) override {
    const WorldParts& parts = WorldParts::of(world);
    if (!started_) start(parts.listed().scene());
    const auto id_of = [&](std::size_t body) -> std::size_t { return body == ground ? body : parts.id_at(body); };
    add(parts.model->settings().dimension, world.time(), contact,
        {parts.model->name(id_of(contact.a)), parts.model->name(id_of(contact.b))},
        parts.is_pocket(contact.a) || parts.is_pocket(contact.b));
  }

  void finish_run(const World& world) override { start(WorldParts::of(world).listed().scene()); }
  void finish(const Result& result) override {
    const Scene& scene = result.scene;
    start(scene);
    if (result.run) return;
    for (const ContactResult& contact : result.contacts) {
      if (contact.impulse != 0)
        add(scene.dimension, scene.time, contact, {body_name(scene, contact.a), body_name(scene, contact.b)},
            is_pocket(scene, contact.a) || is_pocket(scene, contact.b));
    }
  }

private:
  void start(const Scene& scene) {
    if (started_) return;
    started_ = true;
    rough_ = has_friction(scene);
    names_events_ = has_pockets(scene) || has_sensors(scene);
    file.stream() << "time,a,b" << headings("", scene.dimension) << headings("n", scene.dimension) << ",impulse"
                  << (rough_ ? headings("friction_", scene.dimension) : "") << (names_events_ ? ",event\n" : "\n");
  }

  void add(int dimension, double time, const ContactResult& contact, const std::array<std::string, 2>& names,
           bool pocket) {
    row_ << time << ',' << text_cell(names[0]) << ',' << text_cell(names[1]);
    row_.add_vector(',', contact.point, dimension);
    row_.add_vector(',', contact.normal, dimension);
    row_ << ',' << contact.impulse;
    if (rough_) row_.add_vector(',', contact.friction_impulse, dimension);
    if (names_events_) row_ << ',' << event_name(contact, pocket);
    row_.end_line();
    row_.flush();
  }

  TextStream row_{file};
  bool started_ = false;
  bool rough_ = false;
  bool names_events_ = false;
};

} // namespace

std::unique_ptr<Output::Format> csv_events(const std::filesystem::path& path) { return std::make_unique<Events>(path); }

} // namespace carom::detail
