// A scene in time.
#include "io/svg/pictures.hpp"
#include "scene/drives.hpp"
#include "session.hpp"
#include "storage/whole_file.hpp"
#include "world/pressure_stop.hpp"
#include "world/world_parts.hpp"

#include <numeric>

namespace carom::python {
namespace {

using Class = nb::class_<Session>;

using Arrays = std::vector<std::pair<std::string, Numbers>>;
using IdParts = std::pair<std::uint32_t, std::uint32_t>;

/// It tells of a gas's balls without making them into bodies.
detail::WorldModel& model_of(Session& session) { return *detail::WorldParts::of(session.world).model; }

std::vector<double> read_array(Session& session, std::string_view array) {
  const detail::WorldModel& model = model_of(session);
  detail::Engine& engine = *detail::WorldParts::of(session.world).engine;
  const int dimension = model.settings().dimension;
  if (array == "unwrapped") engine.count_crossings(); // from the first call on
  const double growth = detail::growth_at(model.settings(), engine.time());
  BodyState state;
  const std::vector<double*> fields = fields_of(state, array, dimension);
  std::vector<double> values;
  values.reserve(session.world.body_count() * fields.size());
  for (std::size_t body = 0; body < session.world.body_count(); ++body) {
    const detail::Index id = model.bodies().id_at(body);
    if (array == "radii") {
      values.push_back(model.radius(id) * (model.body(id).fixed ? 1 : growth));
    } else if (array == "masses") {
      const bool fixed = model.body(id).fixed || model.body(id).shape.kind == ShapeKind::plane;
      values.push_back(fixed ? detail::infinity : model.mass(id));
    } else if (array == "unwrapped") {
      append(values, engine.unwrapped(id), dimension);
    } else if (state = session.world.state(body); array == "removed") {
      values.push_back(state.removed ? 1 : 0);
    } else {
      for (const double* field : fields) values.push_back(*field);
    }
  }
  return values;
}

/// The arrays have a row for each of these bodies.
void write_rows(Session& session, const std::vector<std::size_t>& bodies, const Arrays& arrays, bool puts_back) {
  std::vector<BodyState> states;
  states.reserve(bodies.size());
  for (const std::size_t body : bodies) {
    states.push_back(session.world.state(body));
    states.back().removed = states.back().removed && !puts_back;
  }
  for (const auto& [name, numbers] : arrays) {
    BodyState state;
    const std::vector<double*> fields = fields_of(state, name, model_of(session).settings().dimension);
    if (numbers.size() != states.size() * fields.size()) throw InputError(name + " must have a row for each body.");
    const double* number = numbers.data();
    for (BodyState& target : states) {
      state = target;
      for (double* field : fields) *field = *number++;
      target = state;
    }
  }
  session.world.set_states(bodies, states);
}

void write_arrays(Session& session, const Arrays& arrays) {
  std::vector<std::size_t> all(session.world.body_count());
  std::iota(all.begin(), all.end(), 0);
  write_rows(session, all, arrays, false);
}

Vector vector_of(const std::vector<double>& values) { return {values.at(0), values.at(1), values.at(2)}; }

/// Binds `work(session, arguments...)`, whose arguments and result are no Python objects.
template <class... Arguments, class Work> void bind(Class& world, const char* name, Work work) {
  world.def(name, [work](Session& session, const Arguments&... arguments) {
    return session.use([&] { return work(session, arguments...); });
  });
}

/// The same, for work that reads the bodies.
template <class... Arguments, class Work> void bind_reader(Class& world, const char* name, Work work) {
  world.def(name, [work](Session& session, const Arguments&... arguments) {
    return session.read([&] { return work(session, arguments...); });
  });
}

void bind_reading(Class& world) {
  bind(world, "time", [](Session& self) { return self.world.time(); });
  bind(world, "collisions", [](Session& self) { return self.world.collisions(); });
  bind(world, "body_count", [](Session& self) { return self.world.body_count(); });
  bind(world, "dimension", [](Session& self) { return model_of(self).settings().dimension; });
  world.def("summary", [](Session& self) { return summary_of(self.read([&] { return self.world.summary(); })); });
  bind(world, "names", [](Session& self) {
    std::vector<std::string> names(self.world.body_count());
    for (std::size_t body = 0; body < names.size(); ++body)
      names[body] = model_of(self).name(model_of(self).bodies().id_at(body));
    return names;
  });
  bind(world, "domain", [](Session& self) {
    const Scene now = detail::WorldParts::of(self.world).present_settings();
    const Scene room{.dimension = now.dimension, .domain = now.domain};
    return written([&](std::ostream& out) { write_scene(out, room); });
  });
  world.def("array", [](Session& self, const std::string& name) {
    return array_of(self.read([&] { return read_array(self, name); }));
  });
  world.def("take_events",
            [](Session& self) { return array_of(self.use([&] { return std::exchange(self.events, {}); })); });
  bind_reader(world, "result", [](Session& self) {
    Result result = self.world.result();
    // Results are compared, and must be the same wherever they ran.
    if (result.run) result.run->cpu_seconds = result.run->collisions_per_second = 0;
    return result;
  });
  bind_reader(world, "picture", [](Session& self) { return detail::still_picture(self.world.result()); });
}

template <class Id> void bind_ids_of(Class& world, const std::string& kind, Id (World::*id_of)(std::size_t) const) {
  bind<std::size_t>(world, (kind + "_id").c_str(), [id_of](Session& self, std::size_t index) {
    const Id id = (self.world.*id_of)(index);
    return IdParts(id.index, id.generation);
  });
  bind<IdParts>(world, ("find_" + kind).c_str(), [](Session& self, const IdParts& parts) {
    const Id id{parts.first, parts.second};
    return self.world.contains(id) ? std::optional(self.world.index_of(id)) : std::nullopt;
  });
}

void bind_ids(Class& world) {
  bind_ids_of(world, "body", &World::body_id);
  bind_ids_of(world, "joint", &World::joint_id);
  bind<std::string>(world, "find_name", [](Session& self, const std::string& name) {
    const detail::Index id = model_of(self).find_name(name);
    return id == detail::no_index ? std::nullopt : std::optional(model_of(self).index_of(id));
  });
}

void bind_driving(Class& world) {
  world.def("catch_up", &Session::catch_up);
  world.def("advance_towards", &Session::advance_towards);
  bind_reader(world, "restart_averages", [](Session& self) { self.world.restart_averages(); });
  bind_reader<double, bool>(world, "end_of_pressure_window", [](Session& self, double pressure, bool is_endless) {
    detail::check_pressure_stop(self.world, pressure, is_endless);
    return detail::has_reached_pressure(self.world, pressure) ? std::nullopt
                                                              : std::optional(detail::open_pressure_window(self.world));
  });
  bind(world, "threads", [](Session& self) { return self.world.threads(); });
  bind<int>(world, "set_threads", [](Session& self, int count) { self.world.set_threads(count); });
  bind_reader<Arrays>(world, "set_arrays", write_arrays);
  bind_reader<std::vector<std::size_t>, Arrays, bool>(world, "set_rows", write_rows);
  bind_reader<Source>(world, "add_body",
                      [](Session& self, const Source& one) { return self.world.add_body(one.scene().bodies.at(0)); });
  bind_reader<std::size_t>(world, "remove_body", [](Session& self, std::size_t body) { self.world.remove_body(body); });
}

void bind_joints(Class& world) {
  bind(world, "joint_count", [](Session& self) { return self.world.joint_count(); });
  bind<std::string>(world, "find_joint_name",
                    [](Session& self, const std::string& name) { return self.world.find_joint(name); });
  bind_reader<std::size_t>(world, "joint_state", [](Session& self, std::size_t joint) {
    const auto [position, speed] = self.world.joint_state(joint);
    return std::pair(position, speed);
  });
  bind_reader<Source, std::vector<std::size_t>>(
      world, "add_joint", [](Session& self, const Source& one, const std::vector<std::size_t>& ends) {
        Joint joint = one.scene().joints.at(0);
        joint.a = ends.at(0);
        joint.b = ends.size() > 1 ? ends[1] : ground;
        return self.world.add_joint(std::move(joint));
      });
  bind_reader<std::size_t>(world, "remove_joint",
                           [](Session& self, std::size_t joint) { self.world.remove_joint(joint); });
  bind_reader<std::size_t, double, double>(world, "set_motor",
                                           [](Session& self, std::size_t joint, double speed, double force) {
                                             self.world.set_motor(joint, Motor{speed, force});
                                           });
  bind_reader<std::size_t, double>(world, "set_joint_force", [](Session& self, std::size_t joint, double force) {
    self.world.set_joint_force(joint, force);
  });
}

void bind_pushes(Class& world) {
  using Push = void (World::*)(std::size_t, const Vector&, const Vector&);
  for (const auto& [name, push] :
       std::initializer_list<std::pair<const char*, Push>>{{"set_force", &World::set_force},
                                                           {"set_force_at", &World::set_force_at},
                                                           {"apply_impulse", &World::apply_impulse}}) {
    bind_reader<std::size_t, std::vector<double>, std::vector<double>>(
        world, name, [call = push](Session& self, std::size_t body, const auto& first, const auto& second) {
          (self.world.*call)(body, vector_of(first), vector_of(second));
        });
  }
  bind_reader<std::size_t, double, double>(world, "set_drag",
                                           [](Session& self, std::size_t body, double linear, double angular) {
                                             self.world.set_drag(body, linear, angular);
                                           });
}

void bind_files(Class& world) {
  world.def("open_outputs", [](Session& self, const std::vector<nb::bytes>& files) {
    std::vector<std::string> names(files.size());
    std::transform(files.begin(), files.end(), names.begin(), text_of);
    self.use([&] { self.open_outputs(names); });
  });
  bind_reader<bool>(world, "add_frame", [](Session& self, bool only_to_pictures) {
    for (Output& output : self.outputs) {
      if (!only_to_pictures || output.is_picture()) output.add_frame(self.world);
    }
  });
  bind<bool>(world, "hurry", [](Session& self, bool hurries) {
    self.haste.reset();
    if (hurries) self.haste.emplace(self.world);
  });
  bind(world, "finish_outputs", std::mem_fn(&Session::finish_outputs));
  world.def("checkpoint", [](Session& self) {
    const std::string bytes = self.use([&] { return checkpoint_bytes(self.world); });
    return nb::bytes(bytes.data(), bytes.size());
  });
  world.def_static("from_checkpoint", [](const nb::bytes& bytes, bool records_events) {
    const std::string_view view(bytes.c_str(), bytes.size());
    return new Session(interruptibly([&] { return parse_checkpoint(view).world; }), "world", records_events);
  });
  world.def("save_force_chains", [](Session& self, const nb::bytes& file) {
    self.read([&, name = file_of(file)] {
      detail::WholeFile picture(name);
      write_force_chains(picture.stream(), self.world.result());
      picture.commit();
    });
  });
  world.def("save", [](Session& self, const nb::bytes& file, bool checkpoint) {
    const std::filesystem::path name = file_of(file);
    self.read([&] { checkpoint ? write_checkpoint(name, self.world) : Output::by_ending(name).finish(self.world); });
  });
}

void bind_surveys(Class& world) {
  world.def(
      "start_survey",
      [](Session& self, std::optional<double> interval, std::optional<double> range, std::optional<int> axis,
         std::optional<int> bins, std::optional<nb::bytes> folder) {
        const SurveyOptions options{interval, range, axis, bins};
        const std::filesystem::path name = folder ? file_of(*folder) : "";
        self.read([&] {
          if (!name.empty()) Survey::prepare(self.world, name, options);
          self.survey.emplace(self.world, options);
        });
      },
      nb::arg("interval").none(), nb::arg("pair_range").none(), nb::arg("axis").none(), nb::arg("bins").none(),
      nb::arg("folder").none());
  world.def(
      "finish_survey",
      [](Session& self, std::optional<nb::bytes> folder) {
        const std::optional<Survey> survey = self.use([&] { return std::exchange(self.survey, std::nullopt); });
        if (!survey) throw InputError("another thread has ended this survey.");
        if (folder) survey->write(file_of(*folder));
        nb::dict all;
        for (const std::string_view name : survey->series_names()) {
          nb::dict columns;
          for (const auto& column : survey->series(name).columns)
            columns[column.name.c_str()] = array_of(column.values);
          all[std::string(name).c_str()] = columns;
        }
        return all;
      },
      nb::arg("folder").none());
}

World start(const Source& source) {
  if (source.is_checkpoint()) return read_checkpoint(detail::os::path_of(source.name)).world;
  detail::TabledScene tabled = source.tabled_scene();
  return frontend::naming(source.name, [&] { return detail::WorldParts::start_world(std::move(tabled)); });
}

} // namespace

void bind_world(nb::module_& module) {
  Class world(module, "World");
  world.def("__init__", [](Session* self, const Source& source, bool records_events) {
    new (self) Session(interruptibly([&] { return start(source); }), source.name, records_events);
  });
  world.def("copy", [](Session& self) {
    return self.use([&] { return new Session(self.world, self.label, self.records_events); });
  });
  bind_reading(world);
  bind_ids(world);
  bind_driving(world);
  bind_joints(world);
  bind_pushes(world);
  bind_files(world);
  bind_surveys(world);
}

} // namespace carom::python
