#include "collision/shapes/hull.hpp"

namespace carom::detail {

template class HullBuilder<double>;

} // namespace carom::detail
