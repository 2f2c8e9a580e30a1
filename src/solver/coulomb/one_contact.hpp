#pragma once

#include "solver/linear/small_block.hpp"

namespace carom::detail {

/// The impulse that obeys Coulomb's law at one contact with u = response × impulse + speed. `response`
/// must be positive definite.
Small<3> solve_one_contact(const SmallBlock<3>& response, const Small<3>& speed, double friction);
Small<2> solve_one_contact(const SmallBlock<2>& response, const Small<2>& speed, double friction);

} // namespace carom::detail
