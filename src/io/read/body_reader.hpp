// Gives a body's object its meaning.
#pragma once

#include "io/read/fields.hpp"
#include "io/read/mesh_keys.hpp"
#include "scene/keywords.hpp"

namespace carom::detail {

template <class Real> ShapeKind read_shape_kind(const Fields<Real>& fields) {
  const Tree* shape = fields.find("shape");
  if (shape == nullptr) return ShapeKind::ball;

  return static_cast<ShapeKind>(fields.choice(*shape, {shape_names.begin(), shape_names.end()}));
}

inline const Keys& keys_of(ShapeKind kind) {
  static const std::array<Keys, shape_names.size()> keys{Keys{"radius", "diameter"},
                                                         {"size"},
                                                         {"normal"},
                                                         Keys{"ends", "radius"},
                                                         {"vertices"},
                                                         {"parts"},
                                                         {},
                                                         {"vertices"},
                                                         Keys{"radius", "length"},
                                                         {"file", "scale", "vertices", "triangles"}};
  return keys.at(static_cast<std::size_t>(kind));
}

template <class Real> void read_surface(const Fields<Real>& fields, BasicSurface<Real>& surface) {
  fields.read("material", surface.material);
  fields.read("restitution", surface.restitution);
  fields.read("stiffness", surface.stiffness);
  fields.read("friction", surface.friction);
  fields.read_coefficients(surface);
}

template <class Real, class Placed>
void read_placed_shape(const Fields<Real>& fields, const Keys& keys, Placed& placed);

template <class Real> void read_shape(const Fields<Real>& fields, BasicShape<Real>& shape) {
  const auto read_points = [&](std::string_view key) {
    for (const Tree& point : fields.list(fields.need(key), key)) shape.vertices.push_back(fields.vector(point, key));
  };
  switch (shape.kind) {
  case ShapeKind::ball:
    if (const Tree* diameter = fields.find("diameter")) {
      if (fields.find("radius") != nullptr)
        fields.fail(*diameter, "it has a \"radius\" and a \"diameter\". Remove one.");
      shape.radius = fields.number(*diameter, "diameter") / Real(2);
    } else {
      shape.radius = fields.number(fields.need("radius"), "radius");
    }
    break;
  case ShapeKind::box: shape.size = fields.vector(fields.need("size"), "size"); break;
  case ShapeKind::plane: shape.normal = fields.vector(fields.need("normal"), "normal"); break;
  case ShapeKind::segment:
    read_points("ends");
    fields.read("radius", shape.radius);
    break;
  case ShapeKind::polygon:
  case ShapeKind::hull: read_points("vertices"); break;
  case ShapeKind::compound:
    for (const Tree& part : fields.list(fields.need("parts"), "parts")) {
      const Fields<Real> part_fields = fields.within(part, fmt::format("part {}", shape.parts.size()));
      read_placed_shape(part_fields, {"shape", "position", "angle", "orientation"}, shape.parts.emplace_back());
    }
    break;
  case ShapeKind::cylinder:
    shape.radius = fields.number(fields.need("radius"), "radius");
    shape.length = fields.number(fields.need("length"), "length");
    break;
  case ShapeKind::mesh:
    if constexpr (!is_exact<Real>) shape.triangles = read_mesh_keys(fields);
    break;
  case ShapeKind::point: break;
  }
}

/// What a body and a part have in common.
template <class Real, class Placed>
void read_placed_shape(const Fields<Real>& fields, const Keys& keys, Placed& placed) {
  placed.shape.kind = read_shape_kind(fields);
  for (std::size_t kind = 1; kind < shape_names.size() && fields.find("shape") == nullptr; ++kind) {
    for (const std::string_view key : keys_of(static_cast<ShapeKind>(kind))) {
      if (key == "radius" || fields.find(key) == nullptr) continue;
      const bool solid = key == "vertices" && fields.dimension() == 3;
      fields.fail(*fields.find(key),
                  fmt::format(R"(a ball has no "{}". Add "shape": "{}".)", key, solid ? "hull" : shape_names.at(kind)));
    }
  }
  fields.allow(keys, keys_of(placed.shape.kind));
  fields.read("position", placed.position);
  read_shape(fields, placed.shape);
  fields.read("angle", placed.angle);
  if (const Tree* item = fields.find("orientation")) {
    const auto part = [&](std::size_t i) {
      return fields.number(fields.list(*item, "orientation", 4)[i], "orientation");
    };
    placed.orientation = {part(0), part(1), part(2), part(3)};
  }
}

template <class Real> BasicInertia<Real> read_inertia(const Fields<Real>& fields, const Tree& item) {
  if (fields.dimension() == 2 || item.kind != Tree::Kind::list) return fields.number(item, "inertia");
  const std::vector<Tree>& rows = fields.list(item, "inertia", 3);
  if (rows[0].kind != Tree::Kind::list) {
    const Vec<Real> moments = fields.vector(item, "inertia");
    return {moments.x, moments.y, moments.z};
  }
  BasicInertia<Real> inertia;
  for (std::size_t i = 0; i < 3; ++i) inertia.rows.at(i) = fields.vector(rows[i], "inertia");
  return inertia;
}

template <class Real> Oscillation read_oscillation(const Fields<Real>& fields) {
  fields.allow({"amplitude", "frequency", "phase"});
  Oscillation oscillation{to_double(fields.vector(fields.need("amplitude"), "amplitude")),
                          to_double(fields.number(fields.need("frequency"), "frequency"))};
  fields.read_rough("phase", oscillation.phase);
  return oscillation;
}

template <class Real> BasicBody<Real> read_body(const Fields<Real>& fields) {
  static const Keys keys = with_coefficients(
      {"name",        "shape",  "position",         "velocity", "mass",        "inertia",     "angle",
       "orientation", "spin",   "material",         "color",    "fixed",       "pocket",      "removed",
       "oscillation", "sensor", "surface_velocity", "yields",   "linear_drag", "angular_drag"});
  BasicBody<Real> body;
  read_placed_shape(fields, keys, body);
  fields.read("name", body.name);
  fields.read("velocity", body.velocity);
  fields.read("mass", body.mass);
  if (const Tree* inertia = fields.find("inertia")) body.inertia = read_inertia(fields, *inertia);
  if (fields.dimension() == 2) {
    fields.read("spin", body.spin.z);
  } else {
    fields.read("spin", body.spin);
  }
  body.fixed = body.shape.kind == ShapeKind::mesh;
  fields.read("fixed", body.fixed);
  if (const Tree* fixed = fields.find("fixed");
      fixed != nullptr && !body.fixed && body.shape.kind == ShapeKind::plane) {
    fields.fail(*fixed, "a plane is always fixed. Remove \"fixed\", or use a box.");
  }
  read_surface(fields, body.surface);
  fields.read("color", body.color);
  fields.read("pocket", body.pocket);
  fields.read("removed", body.removed);
  fields.read("sensor", body.sensor);
  fields.read("surface_velocity", body.surface_velocity);
  fields.read("yields", body.yields);
  fields.read_rough("linear_drag", body.linear_drag);
  fields.read_rough("angular_drag", body.angular_drag);
  if (const Tree* oscillation = fields.find("oscillation"))
    body.oscillation = read_oscillation(fields.within(*oscillation, "oscillation"));
  return body;
}

} // namespace carom::detail
