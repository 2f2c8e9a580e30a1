// An engine's own index is loose, since its bodies move. Many casts at one instant, as of a lidar, pay for a tight one.
#pragma once

#include "collision/broad_phase/bounds_tree.hpp"

#include <memory>
#include <mutex>

namespace carom::detail {

/// The bodies of one instant, by id.
struct StillTree {
  BoundsTree bounded;
  std::vector<Index> planes;
};

class StillTreeCache {
public:
  /// Counts a cast. Null until those of this time and epoch have cost about what `make()` does.
  template <class Make>
  std::shared_ptr<const StillTree> get(double time, const std::shared_ptr<const void>& epoch, std::size_t bodies,
                                       Make make) const {
    const std::scoped_lock lock(mutex_);
    if (time != time_ || epoch != epoch_) {
      time_ = time;
      epoch_ = epoch;
      casts_ = 0;
      tree_.reset();
    }
    if (!tree_ && ++casts_ > least_casts + bodies / bodies_a_cast) tree_ = std::make_shared<const StillTree>(make());
    return tree_;
  }

private:
  static constexpr std::size_t least_casts = 16;
  static constexpr std::size_t bodies_a_cast = 6;

  mutable std::mutex mutex_;
  mutable double time_ = 0;
  mutable std::shared_ptr<const void> epoch_;
  mutable std::size_t casts_ = 0;
  mutable std::shared_ptr<const StillTree> tree_;
};

} // namespace carom::detail
