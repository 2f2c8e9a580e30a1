// A scene in time.
#include "session.hpp"
#include "world/world_parts.hpp"

namespace carom::python {
namespace {

using Class = nb::class_<Session>;

/// It tells of a gas's balls without making them into bodies.
const detail::Model<double>& model_of(const Session& session) { return *detail::WorldParts::of(session.world).model; }

/// The numbers of a state that make up one of Python's arrays.
std::vector<double*> fields_of(BodyState& state, std::string_view array, int dimension) {
  const auto of = [&](Vector& v) { return dimension == 2 ? std::vector{&v.x, &v.y} : std::vector{&v.x, &v.y, &v.z}; };
  Quaternion& turn = state.orientation;
  if (array == "positions") return of(state.position);
  if (array == "velocities") return of(state.velocity);
  if (array == "spins") return dimension == 2 ? std::vector{&state.spin.z} : of(state.spin);
  return dimension == 2 ? std::vector{&state.angle} : std::vector{&turn.w, &turn.x, &turn.y, &turn.z};
}

std::vector<double> read_array(const Session& session, std::string_view array) {
  const detail::Model<double>& model = model_of(session);
  BodyState state;
  const std::vector<double*> fields = fields_of(state, array, model.scene().dimension);
  std::vector<double> values;
  values.reserve(model.own_body_count() * fields.size());
  for (detail::Index body = 0; body < model.own_body_count(); ++body) {
    if (array == "radii") {
      values.push_back(model.radius(body));
    } else if (array == "masses") {
      values.push_back(detail::is_fixed(model.body(body)) ? detail::infinity : model.mass(body));
    } else if (array == "unwrapped") {
      detail::Engine& engine = *detail::WorldParts::of(session.world).engine;
      engine.count_crossings(); // from the first call on
      state.position = engine.unwrapped(body);
      for (int axis = 0; axis < model.scene().dimension; ++axis) values.push_back(state.position[axis]);
    } else if (state = session.world.state(body); array == "removed") {
      values.push_back(state.removed ? 1 : 0);
    } else {
      for (const double* field : fields) values.push_back(*field);
    }
  }
  return values;
}

void write_arrays(Session& session, const std::vector<std::pair<std::string, Numbers>>& arrays) {
  std::vector<BodyState> states(session.world.body_count());
  for (std::size_t body = 0; body < states.size(); ++body) states[body] = session.world.state(body);
  for (const auto& [name, numbers] : arrays) {
    BodyState state;
    const std::vector<double*> fields = fields_of(state, name, model_of(session).scene().dimension);
    if (numbers.size() != states.size() * fields.size()) throw InputError(name + " must have a row for each body.");
    const double* number = numbers.data();
    for (BodyState& target : states) {
      state = target;
      for (double* field : fields) *field = *number++;
      target = state;
    }
  }
  session.world.set_states(states);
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
  bind(world, "dimension", [](Session& self) { return model_of(self).scene().dimension; });
  bind_reader(world, "summary", [](Session& self) {
    return written([&](std::ostream& out) { write_json(out, self.world.summary(), Listing::summary); });
  });
  bind(world, "names", [](Session& self) {
    const detail::Model<double>& model = model_of(self);
    const std::size_t walls = model.scene().domain ? 2 * model.scene().dimension : 0;
    std::vector<std::string> names(model.own_body_count() + walls);
    for (std::size_t body = 0; body < names.size(); ++body) names[body] = model.name(body);
    return names;
  });
  bind(world, "domain", [](Session& self) {
    Scene room{.dimension = model_of(self).scene().dimension, .domain = model_of(self).scene().domain};
    return written([&](std::ostream& out) { write_scene(out, room); });
  });
  world.def("array", [](Session& self, const std::string& name) {
    return array_of(self.read([&] { return read_array(self, name); }));
  });
  world.def("take_events",
            [](Session& self) { return array_of(self.use([&] { return std::exchange(self.events, {}); })); });
  world.def("result", [](Session& self) {
    return self
        .read([&] {
          Result result = self.world.result();
          // Results are compared, and must be the same wherever they ran.
          if (result.run) result.run->cpu_seconds = result.run->collisions_per_second = 0;
          return Record::of(result);
        })
        .to_python();
  });
}

void bind_driving(Class& world) {
  world.def("catch_up", &Session::catch_up);
  world.def("advance_towards", &Session::advance_towards);
  bind_reader(world, "restart_averages", [](Session& self) { self.world.restart_averages(); });
  bind_reader<std::vector<std::pair<std::string, Numbers>>>(world, "set_arrays", write_arrays);
  bind_reader<Source>(world, "add_body",
                      [](Session& self, const Source& one) { return self.world.add_body(one.scene().bodies.at(0)); });
  bind_reader<std::size_t>(world, "remove_body", [](Session& self, std::size_t body) { self.world.remove_body(body); });
  bind_reader<std::size_t, std::vector<double>, std::vector<double>>(
      world, "set_force", [](Session& self, std::size_t body, const auto& force, const auto& torque) {
        self.world.set_force(body, vector_of(force), vector_of(torque));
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
  world.def("save", [](Session& self, const nb::bytes& file, bool checkpoint) {
    const std::string name = text_of(file);
    self.read([&] { checkpoint ? write_checkpoint(name, self.world) : Output::by_ending(name).finish(self.world); });
  });
}

void bind_surveys(Class& world) {
  world.def(
      "start_survey",
      [](Session& self, std::optional<double> interval, std::optional<double> range, std::optional<nb::bytes> folder) {
        const std::string name = folder ? text_of(*folder) : "";
        self.read([&] {
          if (!name.empty()) Survey::prepare(self.world, name, {interval, range});
          self.survey.emplace(self.world, SurveyOptions{interval, range});
        });
      },
      nb::arg("interval").none(), nb::arg("pair_range").none(), nb::arg("folder").none());
  world.def(
      "finish_survey",
      [](Session& self, const std::vector<std::string>& names, std::optional<nb::bytes> folder) {
        const std::optional<Survey> survey = self.use([&] { return std::exchange(self.survey, std::nullopt); });
        if (!survey) throw InputError("another thread has ended this survey.");
        if (folder) survey->write(text_of(*folder));
        nb::dict all;
        for (const std::string& name : names) {
          nb::dict columns;
          for (const auto& column : survey->series(name).columns)
            columns[column.name.c_str()] = array_of(column.values);
          all[name.c_str()] = columns;
        }
        return all;
      },
      nb::arg("names"), nb::arg("folder").none());
}

World start(const Source& source) {
  if (source.is_checkpoint()) return read_checkpoint(source.name).world;
  Scene scene = source.scene();
  return frontend::naming(source.name, [&] { return World(std::move(scene)); });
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
  bind_driving(world);
  bind_files(world);
  bind_surveys(world);
}

} // namespace carom::python
