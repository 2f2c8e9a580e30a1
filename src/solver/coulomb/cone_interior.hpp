// An interior-point method for Coulomb's law. With x = (r_n, r_t / μ) and de Saxcé's speed
// y = (u_n + μ |u_t|, μ u_t), the law says that both lie in the round cone and are at right angles. The
// steps are Mehrotra's, in the scaling of Nesterov and Todd. Since y is not linear in u, nothing proves
// that they converge; but they never guess which contacts slip, so a large pile does not confuse them.
#pragma once

#include "solver/coulomb/cone_newton.hpp"

namespace carom::detail {

template <std::size_t N> class ConeInterior {
public:
  /// Moves to the middle of the cones, at so many times the impulse that would stop the fastest approach.
  /// `regularity` is the share of each response that the steps add to it, so that redundant contacts leave no zero
  /// pivot.
  void start(ConeNewton<N>& newton, double impulse_scale, double regularity) {
    regularity_ = regularity;
    contacts_.resize(newton.points.size());
    trust_ = 1;
    for (Index i = 0; i < contacts_.size(); ++i) {
      const double speed = newton.speed_scale;
      contacts_[i] = {.x = {impulse_scale * speed / newton.response(i)}, .y = {speed}};
      newton.steps[i] = {newton.law(i).joint ? 0 : contacts_[i].x[0]};
      add_scaled(newton.steps[i], -1, newton.points[i].impulse);
    }
    newton.find_speed_steps();
    newton.take_step(1);
  }

  /// Returns the share of the step that could be taken.
  double step(ConeNewton<N>& newton) {
    for (Index i = 0; i < contacts_.size(); ++i) linearise(newton, i);
    newton.system.factor();
    const double gap = mean_gap(newton, 0);
    aim(newton);
    const double predicted = mean_gap(newton, std::min(1.0, room(newton))) / gap;
    const double target = gap * std::max(least_centring, predicted * predicted * predicted);
    for (Index i = 0; i < contacts_.size(); ++i) {
      if (!newton.law(i).joint) correct(contacts_[i], target);
    }
    aim(newton);
    const double share = std::min(1.0, to_boundary * room(newton));
    for (Contact& contact : contacts_) {
      add_scaled(contact.x, share, contact.dx);
      add_scaled(contact.y, share, contact.dy);
    }
    newton.find_speed_steps();
    newton.take_step(share);
    trust_ = share < short_step ? trust_ * 0.7 : (trust_ + 1.5) / 2.5;
    return share;
  }

private:
  struct Contact {
    Small<N> x{};
    Small<N> y{};
    Small<N> dx{};
    Small<N> dy{};
    /// The matrix S with S x = S⁻¹ y. A step obeys S² dx + dy = wanted.
    SmallBlock<N> scaling{};
    Small<N> wanted{};
  };

  static double dot(const Small<N>& a, const Small<N>& b) {
    double sum = 0;
    for (std::size_t k = 0; k < N; ++k) sum += a[k] * b[k];
    return sum;
  }

  static double determinant(const Small<N>& a) { return (a[0] - tangent_length(a)) * (a[0] + tangent_length(a)); }

  static SmallBlock<N> scaling_of(const Small<N>& x, const Small<N>& y) {
    const double x_size = std::sqrt(determinant(x));
    const double y_size = std::sqrt(determinant(y));
    const double norm = std::sqrt(2 + 2 * dot(x, y) / (x_size * y_size));
    const double factor = std::sqrt(y_size / x_size);
    Small<N> w;
    for (std::size_t k = 0; k < N; ++k) w[k] = (y[k] / y_size + (k == 0 ? x[k] : -x[k]) / x_size) / norm;
    SmallBlock<N> scaling;
    for (std::size_t i = 0; i < N; ++i) {
      scaling[0][i] = scaling[i][0] = factor * w[i];
      for (std::size_t j = 1; i > 0 && j < N; ++j)
        scaling[i][j] = factor * ((i == j ? 1 : 0) + w[i] * w[j] / (1 + w[0]));
    }
    return scaling;
  }

  static double tangent_unit(double friction) { return friction > 0 ? 1 / friction : 1; }

  void linearise(ConeNewton<N>& newton, Index i) {
    Contact& contact = contacts_[i];
    const Coulomb<N>& law = newton.law(i);
    auto& equation = newton.system.equations[i] = {.closed = true};
    equation.on_speed[0][0] = 1;
    if (law.joint) {
      for (std::size_t k = 0; k < N; ++k) equation.on_impulse[k][k] = regularity_ * newton.response(i);
      return;
    }
    contact.scaling = scaling_of(contact.x, contact.y);
    contact.wanted = {};
    add_scaled(contact.wanted, -1, contact.y);
    add_product(equation.on_impulse, 1, contact.scaling, contact.scaling);
    // The corner of |u_t| is rounded while y is well inside its cone.
    const double slip = std::sqrt(square(tangent_length(contact.y)) + determinant(contact.y) / 10);
    for (std::size_t k = 1; k < N; ++k) {
      equation.on_speed[k][k] = law.friction;
      equation.on_speed[0][k] = trust_ * law.friction * contact.y[k] / slip;
      for (Small<N>& row : equation.on_impulse) row[k] *= tangent_unit(law.friction);
    }
    for (std::size_t k = 0; k < N; ++k)
      add_scaled(equation.on_impulse[k], regularity_ * newton.response(i), equation.on_speed[k]);
  }

  void aim(ConeNewton<N>& newton) {
    for (Index i = 0; i < contacts_.size(); ++i) {
      const Small<N>& speed = newton.points[i].speed;
      Small<N>& right = newton.steps[i] = {-speed[0]};
      if (newton.law(i).joint) continue;
      right[0] -= newton.law(i).friction * tangent_length(speed);
      for (std::size_t k = 1; k < N; ++k) right[k] = -newton.law(i).friction * speed[k];
      add_scaled(right, 1, contacts_[i].y);
      add_scaled(right, 1, contacts_[i].wanted);
    }
    newton.system.solve(newton.steps);
    for (Index i = 0; i < contacts_.size(); ++i) {
      Contact& contact = contacts_[i];
      if (newton.law(i).joint) continue;
      contact.dx = newton.steps[i];
      for (std::size_t k = 1; k < N; ++k) contact.dx[k] *= tangent_unit(newton.law(i).friction);
      contact.dy = contact.wanted;
      add_scaled(contact.dy, -1, times(contact.scaling, times(contact.scaling, contact.dx)));
    }
  }

  /// Aims at x ∘ y = target, allowing for the product of the predicted steps.
  static void correct(Contact& contact, double target) {
    const Small<N> middle = times(contact.scaling, contact.x);
    const Small<N> a = times(contact.scaling, contact.dx);
    Small<N> b{};
    add_scaled(b, -1, middle);
    add_scaled(b, -1, a);
    // The Jordan product a ∘ b, and then the quotient by `middle`.
    Small<N> product{target - dot(a, b)};
    for (std::size_t k = 1; k < N; ++k) product[k] = -a[0] * b[k] - b[0] * a[k];
    Small<N> quotient{(2 * middle[0] * product[0] - dot(middle, product)) / determinant(middle)};
    for (std::size_t k = 1; k < N; ++k) quotient[k] = (product[k] - quotient[0] * middle[k]) / middle[0];
    add_scaled(contact.wanted, 1, times(contact.scaling, quotient));
  }

  /// How many times `change` can be added before the point leaves the cone.
  static double room(const Small<N>& point, const Small<N>& change) {
    const double half = 2 * point[0] * change[0] - dot(point, change);
    const double inside = determinant(point);
    const double rate = std::sqrt(std::max(0.0, half * half - inside * determinant(change))) - half;
    return rate > 0 ? inside / rate : infinity;
  }

  double room(const ConeNewton<N>& newton) const {
    double least = infinity;
    for (Index i = 0; i < contacts_.size(); ++i) {
      const Contact& contact = contacts_[i];
      if (!newton.law(i).joint) least = std::min({least, room(contact.x, contact.dx), room(contact.y, contact.dy)});
    }
    return least;
  }

  double mean_gap(const ConeNewton<N>& newton, double share) const {
    double sum = 0;
    double count = 0;
    for (Index i = 0; i < contacts_.size(); ++i) {
      if (newton.law(i).joint) continue;
      Small<N> x = contacts_[i].x;
      Small<N> y = contacts_[i].y;
      add_scaled(x, share, contacts_[i].dx);
      add_scaled(y, share, contacts_[i].dy);
      sum += dot(x, y);
      ++count;
    }
    return sum / count;
  }

  /// A step aims at no less than this share of the gap, and goes this share of the way to a cone's side.
  static constexpr double least_centring = 0.1;
  static constexpr double to_boundary = 0.9;
  static constexpr double short_step = 0.25;

  std::vector<Contact> contacts_;
  /// How much of the slope of μ |u_t| a step heeds. At 0 its problem is convex, so short steps lower this.
  double trust_ = 1;
  double regularity_ = 0;
};

} // namespace carom::detail
