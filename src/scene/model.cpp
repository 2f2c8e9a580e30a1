#include "scene/model_impl.hpp"

namespace carom::detail {

template class Model<double>;

} // namespace carom::detail
