#include "collision/manifold/space_touch.hpp"

namespace carom::detail {

template class SpaceTouch<double>;

} // namespace carom::detail
