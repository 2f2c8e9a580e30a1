// The same cradle as bare matrices, under another law.
#include <carom/impact.hpp>

#include <iostream>

int main() {
  const carom::MatrixProblem problem{.mass = carom::Matrix::diagonal({1, 1, 1}),
                                     .jacobian = {{-1, 1, 0}, {0, -1, 1}},
                                     .velocity = {1, 0, 0},
                                     .restitution = {1}};
  const std::vector<double> after = carom::resolve(problem, {carom::Law::simultaneous}).velocity;
  std::cout << after[0] << ' ' << after[1] << ' ' << after[2] << '\n';
}
