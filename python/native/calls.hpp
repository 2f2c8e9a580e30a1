// What all the bindings share: arrays, scenes by name, and letting go of the interpreter.
#pragma once

#include "frontend/scene_names.hpp"
#include "numeric/interruption.hpp"
#include "system/system.hpp"

#include <carom/carom.hpp>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <sstream>

namespace carom::python {

namespace nb = nanobind;

using Clock = std::chrono::steady_clock;
/// How long a call works before it lets Python look for signals.
inline constexpr std::chrono::milliseconds moment{50};

using Numbers = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;

inline std::vector<double> values_of(const Numbers& numbers) {
  return {numbers.data(), numbers.data() + numbers.size()};
}

/// Flat. The Python side gives it its shape.
inline nb::object array_of(std::vector<double> values) {
  auto kept = std::make_unique<std::vector<double>>(std::move(values));
  const nb::capsule owner(kept.get(),
                          [](void* pointer) noexcept { delete static_cast<std::vector<double>*>(pointer); });
  const std::vector<double>* owned = kept.release();
  return nb::ndarray<nb::numpy, double>(const_cast<double*>(owned->data()), {owned->size()}, owner).cast();
}

inline void append(std::vector<double>& values, const Vector& vector, int dimension = 3) {
  for (int axis = 0; axis < dimension; ++axis) values.push_back(vector[axis]);
}

/// File names need not be UTF-8.
inline std::string text_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }
inline std::filesystem::path file_of(const nb::bytes& name) { return detail::os::path_of(text_of(name)); }

template <class Write> std::string written(Write write) {
  std::ostringstream text;
  write(text);
  return text.str();
}

template <class Work> auto unlocked(Work work) {
  const nb::gil_scoped_release released;
  return work();
}

/// For work that is thrown away at Ctrl-C.
template <class Work> auto interruptibly(Work work) {
  const nb::gil_scoped_release released;
  const detail::Interruptible interruptible([next = Clock::now() + moment]() mutable {
    if (Clock::now() < next) return;
    const nb::gil_scoped_acquire acquired;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    next = Clock::now() + moment;
  });
  return work();
}

struct PlainBall {
  Vector position;
  Vector velocity;
  double radius = 0;
  double mass = 1;
};

struct BallTable {
  std::shared_ptr<const std::vector<PlainBall>> balls;

  void add_to(Scene& scene) const;
};

/// All but the first of the bodies, if each is a dict of a position, a radius, and at most a velocity and a mass. The
/// first is left for the scene's reader, which takes the dimension from it.
std::optional<BallTable> later_balls(const nb::list& bodies);

/// A scene as text, or else as the name of a file or an example.
struct Source {
  std::string name;
  std::optional<std::string> text;
  std::optional<std::string> law;
  /// They follow the bodies of the text.
  std::optional<BallTable> more_balls{};

  template <class Read, class Parse> auto load(Read read, Parse parse) const {
    auto scene = text ? parse_unseen(parse) : frontend::find_scene(name, read, parse);
    if (law) scene.options.law = law_named(*law);
    return scene;
  }
  Scene scene() const {
    Scene read = load(frontend::read_any_scene, parse_scene);
    if (more_balls) more_balls->add_to(read);
    return read;
  }
  detail::TabledScene tabled_scene() const {
    if (text) return {scene()};
    const auto read = [](const std::string& file) { return frontend::read_any_tabled_scene(file, {}); };
    detail::TabledScene tabled = frontend::find_scene(name, read, frontend::parse_tabled_scene);
    if (law) tabled.scene.options.law = law_named(*law);
    return tabled;
  }
  bool is_checkpoint() const { return !text && frontend::names_checkpoint(name); }

private:
  /// The text was made from a dict, so it is JSON whatever the name, and its line numbers would only mislead.
  template <class Parse> auto parse_unseen(Parse parse) const -> decltype(parse("", "")) {
    try {
      return parse(text.value_or(""), "scene");
    } catch (const InputError& error) {
      const std::string message = error.what();
      throw InputError(name + message.substr(std::min(message.find(':'), message.size())));
    }
  }
};

/// A result as Python stores it: its JSON, its final scene, its table, and the velocities before.
struct Record {
  std::string json;
  std::string scene;
  std::string table;
  std::vector<double> before;

  template <class Real> static Record of(const BasicResult<Real>& result, const std::vector<Vector>& velocities) {
    Record record{.json = written([&](std::ostream& out) { write_json(out, result); }),
                  .scene = written([&](std::ostream& out) { write_scene(out, result.scene); }),
                  .table = written([&](std::ostream& out) { write_table(out, result); }),
                  .before = {}};
    for (const Vector& velocity : velocities) append(record.before, velocity);
    return record;
  }
  nb::tuple to_python() const { return nb::make_tuple(json, scene, table, array_of(before)); }
};

/// The numbers of a state that make up one of Python's arrays, such as "position" or "velocities".
std::vector<double*> fields_of(BodyState& state, std::string_view array, int dimension);
/// The keys of the JSON result that are no lists of bodies or contacts, without the timing.
nb::dict summary_of(const Result& result);

/// Its three matrices, flat, with their count of rows, and whether it is smooth.
nb::tuple tuple_of(const Derivative& derivative);

/// As a scene file, with its numbers as text.
std::string exact_text(const Source& source);

void bind_exact(nb::module_& module);
void bind_certainty(nb::module_& module);
void bind_results(nb::module_& module);
void bind_scenes(nb::module_& module);
void bind_matrices(nb::module_& module);
void bind_world(nb::module_& module);
void bind_pictures(nb::module_& module);
void bind_chaos(nb::module_& module);
void bind_cue(nb::module_& module);
void bind_queries(nb::module_& module);

} // namespace carom::python
