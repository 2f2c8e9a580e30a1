// The polygons and marks that stand for cylinders, meshes and belts in every kind of picture.
#pragma once

#include "collision/shapes/piece.hpp"

namespace carom::detail {

/// The corners of a polygon or a line in space.
using Stroke = std::vector<Vector>;

/// Of a cap of a cylinder, anticlockwise about the second cap's normal.
Stroke drawn_rim(const Piece<double>& cylinder, std::size_t cap);

/// In the mesh's frame. A fine mesh is made coarser, by merging the vertices in each cell of a grid.
std::vector<Stroke> drawn_facets(const Facets& facets);

/// Three arrowheads on a belt, in its frame, about its middle and on its side towards `up`. None if it is no belt.
std::vector<Stroke> belt_marks(const Body& body, int dimension, const Vector& up, double plane_size);

} // namespace carom::detail
