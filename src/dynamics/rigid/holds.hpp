// The rows that an island keeps at zero speed: its held ties, and their friction that sticks.
//
// A contact that slides pushes along its normal and against its heading, but only the normal is held. That
// is a correction of low rank to the symmetric system, by Woodbury's identity.
#pragma once

#include "dynamics/rigid/stage.hpp"
#include "resolver/redundant_joints.hpp"
#include "solver/small_lu.hpp"
#include "solver/sparse_response.hpp"

namespace carom::detail {

class Holds {
public:
  struct Hold {
    Index tie = 0;
    /// None for the tie's own row.
    std::optional<Friction::Kind> friction{};
    Vector axis{};
    Row row{};
    /// It does not follow from the others.
    bool independent = true;
  };

  explicit Holds(Stage& stage) : stage_(stage) {}

  std::vector<Hold> holds;
  /// One for each hold: speeds going into a solve, and the impulses that stop them coming out.
  std::vector<double> values;
  /// The effect of those, in scaled coordinates.
  std::vector<double> change;

  /// The island's bodies have their slots.
  void factor(const Island& island);
  /// The same, where a row follows from the others if its pivot is less than this share of its diagonal.
  void factor(const Island& island, double least_pivot);
  /// After the bodies have moved by too little to need another factor.
  void follow_bodies();
  /// From now on, contacts that slide bring their friction. False if that leaves their forces undetermined,
  /// as in Painlevé's paradox, or there are too many.
  bool add_drags();
  void solve();
  std::ptrdiff_t rank() const;
  /// Heavy bodies on light ones leave more round-off.
  bool has_unequal_masses() const { return response_ == &weighed_; }

private:
  void list(const Island& island);
  void add_drag(const Hold& hold);

  Stage& stage_;
  const Island* island_ = nullptr;
  Projection<double> problem_;
  Flags independent_;
  /// Rows are judged to depend on each other as if all masses were equal, unless they nearly are.
  SparseResponse<double> judge_;
  SparseResponse<double> weighed_{1e-16};
  SparseResponse<double>* response_ = nullptr;

  /// The holds of the contacts that slide, the friction of a unit force on each, and the impulses that answer it.
  std::vector<Index> sliders_;
  SparseRows<double> drags_;
  std::vector<std::vector<double>> answers_;
  SmallLu coupling_;
  std::vector<double> slider_forces_;
};

} // namespace carom::detail
