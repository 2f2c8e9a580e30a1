#include "scene/mesh_pieces.hpp"

#include "collision/manifold/casts.hpp"
#include "collision/manifold/facet_gaps.hpp"
#include "numeric/sort_uniquely.hpp"

namespace carom::detail {

namespace {

void add_facets_near(const Model<double>& model, const Piece<double>& mesh, const Piece<double>& piece, bool nearest,
                     std::vector<Index>& found) {
  const Pose<double> pose = pose_of(model.body(mesh.body));
  const double farthest = mesh.bounds().farthest_coordinate() + piece.bounds().farthest_coordinate();
  const double touch = 2 * model.closeness_of(mesh.body, piece.body, farthest).touch;
  for_each_image(piece.bounds(), mesh.bounds().grown(touch), model.period(), [&](const Vector& counts) {
    const Piece<double> image = piece.shifted(image_shift(counts, model.period()));
    if (!nearest && !image.bounds().meets(mesh.bounds().grown(touch))) return;
    const Convex convex = Convex::of(image);
    double within = nearest ? infinity : touch;
    FacetGaps(*mesh.facets, pose, convex).for_each_within(within, [&](Index facet) {
      found.push_back(facet);
      if (nearest)
        within = std::clamp(gap_of({Convex::of(facet_piece(*mesh.facets, facet, pose, 0)), convex, {}}).width, touch,
                            within);
    });
  });
}

} // namespace

void cut_meshes_into_facets(const Model<double>& model, bool nearest, std::vector<Piece<double>>& pieces) {
  const auto is_mesh = [](const Piece<double>& piece) { return piece.core == Core::mesh; };
  if (std::none_of(pieces.begin(), pieces.end(), is_mesh)) return;
  std::vector<Piece<double>> cut;
  for (const Piece<double>& mesh : pieces) {
    if (!is_mesh(mesh)) {
      cut.push_back(mesh);
      continue;
    }
    std::vector<Index> found;
    for (const Piece<double>& piece : pieces) {
      if (!is_fixed(model.body(piece.body))) add_facets_near(model, mesh, piece, nearest, found);
    }
    sort_uniquely(found);
    for (const Index facet : found)
      cut.push_back(facet_piece(*mesh.facets, facet, pose_of(model.body(mesh.body)), mesh.body));
  }
  pieces = std::move(cut);
}

} // namespace carom::detail
