// The rows that an island keeps at zero speed, or at a box's target: its active constraints, and their friction that
// sticks.
//
// A contact that slides pushes along its normal and against its heading, but only the normal is held. That
// is a correction of low rank to the symmetric system, by Woodbury's identity.
//
// Redundant rows can carry a self-stress, which is a set of forces that cancel on every body. It changes the friction
// that slides, and so the motion. There the forces change by the least that will do, which favours no row or axis.
#pragma once

#include "dynamics/rigid/state/world_state.hpp"
#include "resolver/redundant_joints.hpp"
#include "solver/lcp/sparse_response.hpp"
#include "solver/linear/dense_lu.hpp"
#include "solver/linear/orthogonal_basis.hpp"

namespace carom::detail {

class ActiveConstraints {
public:
  struct ActiveRow {
    Index constraint = 0;
    /// None for the constraint's own row.
    std::optional<Friction::Kind> friction{};
    Vector axis{};
    JacobianRow row{};
    /// It does not follow from the others.
    bool independent = true;
  };

  explicit ActiveConstraints(WorldState& world) : world_(world) {}

  std::vector<ActiveRow> rows;
  /// One for each row: speeds going into a solve, and the impulses that stop them coming out.
  std::vector<double> values;
  /// The effect of those, in scaled coordinates.
  std::vector<double> change;

  /// The island's bodies have their slots.
  void factor(Island& island);
  /// The same, where a row follows from the others if its pivot is less than this share of its diagonal.
  void factor(Island& island, double least_pivot);
  /// Factors again without the friction that is full, if other rows can do its work.
  void spare_full_friction();
  /// After the bodies have moved by too little to need another factor.
  void follow_bodies();
  /// From now on, contacts that slide bring their friction. False if that leaves their forces undetermined,
  /// as in Painlevé's paradox, or there are too many.
  bool add_drags();
  void solve();
  /// Of a body, from the last solve.
  Twist change_of(Index slot) const;
  std::ptrdiff_t rank() const;
  /// The gap that a redundant row of a joint may have, or zero if there is no such row.
  double joint_play() const;
  /// The one that was last factored.
  Island& island() const { return *island_; }
  /// Heavy bodies on light ones leave more round-off.
  bool has_unequal_masses() const { return response_ == &weighed_; }
  /// Redundant rows take their share of each solve.
  bool shares_changes() const { return !self_stresses_.empty(); }

private:
  /// How far its force is from its limit.
  double room(const ActiveRow& active) const;
  /// Finds the impulses on independent rows that move the rows as this push does.
  void answer(std::span<const SparseRows<double>::Entry> push, std::vector<double>& impulses);
  void find_self_stresses();
  JacobianRow row_of(const Constraint& constraint) const;
  void list(Island& island);
  void add_drag(const ActiveRow& active);

  WorldState& world_;
  Island* island_ = nullptr;
  Projection<double> problem_;
  Flags independent_;
  /// Rows are judged to depend on each other as if all masses were equal, unless they nearly are.
  SparseResponse<double> judge_;
  SparseResponse<double> weighed_{threshold::weighed_pivot};
  SparseResponse<double>* response_ = nullptr;

  /// The rows of the contacts that slide, the friction of a unit force on each, and the impulses that answer it.
  std::vector<Index> sliders_;
  SparseRows<double> drags_;
  std::vector<std::vector<double>> answers_;
  OrthogonalBasis self_stresses_;
  DenseLu coupling_;
  std::vector<double> slider_forces_;
};

} // namespace carom::detail
