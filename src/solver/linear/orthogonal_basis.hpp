// A basis that is orthogonal in a weighted inner product, by the modified Gram-Schmidt method.
#pragma once

#include <vector>

namespace carom::detail {

class OrthogonalBasis {
public:
  /// One for each coordinate, set before any vector is added.
  std::vector<double> weights;

  void clear() {
    weights.clear();
    members_.clear();
  }
  bool empty() const { return members_.empty(); }

  /// It must not lie in the span of the others.
  void add(std::vector<double> vector) {
    remove_from(vector);
    const double squared = product(vector, vector);
    members_.push_back({std::move(vector), squared});
  }

  /// Leaves the vector of least norm that differs from this one by a combination of the basis.
  void remove_from(std::vector<double>& vector) const {
    for (const Member& member : members_) {
      const double share = product(member.direction, vector) / member.length_squared;
      for (std::size_t i = 0; i < vector.size(); ++i) vector[i] -= share * member.direction[i];
    }
  }

private:
  struct Member {
    std::vector<double> direction;
    double length_squared = 0;
  };

  double product(const std::vector<double>& a, const std::vector<double>& b) const {
    double sum = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) sum += a[i] * b[i] * weights[i];
    return sum;
  }

  std::vector<Member> members_;
};

} // namespace carom::detail
