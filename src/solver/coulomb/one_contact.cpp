// A closed contact has u_n = 0 and u_t = -λ r_t, with λ = 0 if it sticks. Eliminating r_n leaves
// r_t = -(S + λ)⁻¹ b. If that is outside the cone at λ = 0, it enters it as λ grows. The margin
// μ r_n / |r_t| - 1 is linear in λ for a ball, and nearly so otherwise.
#include "solver/coulomb/one_contact.hpp"

namespace carom::detail {

Small<3> solve_one_contact(const SmallBlock<3>& response, const Small<3>& speed, double friction) {
  if (speed[0] >= 0) return {};
  // In units that make the normal response 1, and the impulse without friction 1.
  const double unit = -speed[0] / response[0][0];
  if (friction == 0) return {unit, 0, 0};
  SmallBlock<3> w{};
  for (std::size_t i = 0; i < 3; ++i) add_scaled(w[i], 1 / response[0][0], response[i]);
  const Small<2> b{w[1][0] - speed[1] / speed[0], w[2][0] - speed[2] / speed[0]};
  const SmallBlock<2> s{{{w[1][1] - w[1][0] * w[0][1], w[1][2] - w[1][0] * w[0][2]},
                         {w[2][1] - w[2][0] * w[0][1], w[2][2] - w[2][0] * w[0][2]}}};
  constexpr int most_iterations = 100;
  Small<3> impulse{};
  double low = 0;
  double high = infinity;
  double lambda = 0;
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    const double inverse = -1 / ((s[0][0] + lambda) * (s[1][1] + lambda) - s[0][1] * s[1][0]);
    const SmallBlock<2> negated_inverse{
        {{(s[1][1] + lambda) * inverse, -s[0][1] * inverse}, {-s[1][0] * inverse, (s[0][0] + lambda) * inverse}}};
    const Small<2> r = times(negated_inverse, b);
    impulse = {1 - w[0][1] * r[0] - w[0][2] * r[1], r[0], r[1]};
    const double size = tangent_length(impulse);
    if (lambda == 0 && size <= friction * impulse[0]) break;
    const double margin = friction * impulse[0] / size - 1;
    if (std::abs(margin) <= 4 * epsilon) break;
    (margin > 0 ? high : low) = lambda;
    const Small<2> rate = times(negated_inverse, r);
    const double size_rate = (r[0] * rate[0] + r[1] * rate[1]) / size;
    const double slope = -friction * (w[0][1] * rate[0] + w[0][2] * rate[1] + impulse[0] * size_rate / size) / size;
    const double next = lambda - margin / slope;
    if (std::abs(next - lambda) <= 2 * epsilon * lambda) break;
    const double halfway = high == infinity ? 2 * low + 1 : (low + high) / 2;
    lambda = next > low && next < high ? next : halfway;
  }
  return {impulse[0] * unit, impulse[1] * unit, impulse[2] * unit};
}

Small<2> solve_one_contact(const SmallBlock<2>& response, const Small<2>& speed, double friction) {
  if (speed[0] >= 0) return {};
  const double inverse = 1 / response[0][0];
  const double unit = -speed[0] * inverse;
  if (friction == 0) return {unit, 0};
  const double coupling = response[0][1] * inverse;
  const double sticking = -(speed[1] + response[1][0] * unit) / (response[1][1] - response[1][0] * coupling);
  if (std::abs(sticking) <= friction * (unit - coupling * sticking)) return {unit - coupling * sticking, sticking};
  const double ratio = sticking > 0 ? friction : -friction;
  const double normal = unit / (1 + coupling * ratio);
  return {normal, ratio * normal};
}

} // namespace carom::detail
