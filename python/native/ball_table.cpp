// Plain balls go from Python's dicts to bodies with no text between.
#include "calls.hpp"

namespace carom::python {
namespace {

/// False unless it is a finite float or a small int.
bool read_number(PyObject* value, double& number) {
  if (PyFloat_CheckExact(value)) {
    number = PyFloat_AsDouble(value);
    return std::isfinite(number);
  }
  int overflow = 0;
  number = PyLong_CheckExact(value) ? static_cast<double>(PyLong_AsLongAndOverflow(value, &overflow)) : NAN;
  return overflow == 0 && std::isfinite(number);
}

/// Returns its count of components, or 0 if it is no plain list of two or three.
Py_ssize_t read_vector(PyObject* value, Vector& vector) {
  const bool list = PyList_CheckExact(value);
  if (!list && !PyTuple_CheckExact(value)) return 0;
  const Py_ssize_t count = list ? PyList_Size(value) : PyTuple_Size(value);
  if (count != 2 && count != 3) return 0;
  for (int axis = 0; axis < count; ++axis) {
    if (!read_number(list ? PyList_GetItem(value, axis) : PyTuple_GetItem(value, axis), vector[axis])) return 0;
  }
  return count;
}

class BallReader {
public:
  /// Returns the count of components in its vectors, or 0 if it is no plain ball.
  Py_ssize_t read(PyObject* body, PlainBall& ball) const {
    if (!PyDict_CheckExact(body)) return 0;
    PyObject* position = PyDict_GetItem(body, position_.ptr());
    PyObject* radius = PyDict_GetItem(body, radius_.ptr());
    PyObject* velocity = PyDict_GetItem(body, velocity_.ptr());
    PyObject* mass = PyDict_GetItem(body, mass_.ptr());
    if (position == nullptr || radius == nullptr || !read_number(radius, ball.radius)) return 0;
    const Py_ssize_t components = read_vector(position, ball.position);
    if (velocity != nullptr && read_vector(velocity, ball.velocity) != components) return 0;
    if (mass != nullptr && !read_number(mass, ball.mass)) return 0;
    return PyDict_Size(body) == 2 + (velocity != nullptr ? 1 : 0) + (mass != nullptr ? 1 : 0) ? components : 0;
  }

private:
  static nb::object interned(const char* key) { return nb::steal(PyUnicode_InternFromString(key)); }

  nb::object position_ = interned("position");
  nb::object velocity_ = interned("velocity");
  nb::object radius_ = interned("radius");
  nb::object mass_ = interned("mass");
};

} // namespace

std::optional<BallTable> later_balls(const nb::list& bodies) {
  const BallReader reader;
  PlainBall first;
  const Py_ssize_t components = bodies.size() > 1 ? reader.read(bodies[0].ptr(), first) : 0;
  if (components == 0) return std::nullopt;
  auto rest = std::make_shared<std::vector<PlainBall>>(bodies.size() - 1);
  for (std::size_t i = 0; i < rest->size(); ++i) {
    if (reader.read(PyList_GetItem(bodies.ptr(), static_cast<Py_ssize_t>(i + 1)), (*rest)[i]) != components)
      return std::nullopt;
  }
  return BallTable{std::move(rest)};
}

void BallTable::add_to(Scene& scene) const {
  scene.bodies.reserve(scene.bodies.size() + balls->size());
  for (const PlainBall& ball : *balls) {
    Body& body = scene.bodies.emplace_back();
    body.shape.radius = ball.radius;
    body.position = ball.position;
    body.velocity = ball.velocity;
    body.mass = ball.mass;
  }
}

} // namespace carom::python
