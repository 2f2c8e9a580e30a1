// Two disks strike a third, an angle apart. This prints, as SVG, how much the order of the two
// collisions matters to each disk: the commutator. The dots are Carom's, and the lines are the closed
// forms |cos θ| and |2 cos θ sin(θ/2)|.
#include <carom/carom.hpp>

#include <cmath>
#include <functional>
#include <iostream>

namespace {

double radians(int degrees) { return degrees * std::acos(-1.0) / 180; }

/// The distance between each disk's velocities after one collision each, in the two orders.
std::array<double, 3> commutator(double angle) {
  const carom::Vector first{1, 0};
  const carom::Vector second{std::cos(angle), std::sin(angle)};
  const std::vector<carom::RigidBody> disks{{-first, first}, {-second, second}, {}};
  const std::array<carom::Contact, 2> contacts{{{0, 2, -first / 2, first}, {1, 2, -second / 2, second}}};
  const auto in_order = [&](std::size_t a, std::size_t b) {
    return carom::resolve(carom::resolve(disks, {contacts.at(a)}).bodies, {contacts.at(b)}).bodies;
  };
  const auto one_way = in_order(0, 1);
  const auto other_way = in_order(1, 0);
  std::array<double, 3> distances{};
  for (std::size_t i = 0; i < distances.size(); ++i) {
    const carom::Vector difference = one_way[i].velocity - other_way[i].velocity;
    distances.at(i) = std::sqrt(dot(difference, difference));
  }
  return distances;
}

double x_of(int degrees) { return 60 + 5.0 * (degrees - 60); }
double y_of(double value) { return 330 - 140 * value; }

void text(double x, double y, const std::string& words, const char* anchor = "middle", const char* color = "#33404d") {
  std::cout << "<text x='" << x << "' y='" << y << "' text-anchor='" << anchor << "' fill='" << color << "'>" << words
            << "</text>\n";
}

/// Returns the largest difference between the dots and the line.
double curve(std::size_t disk, const char* color, const std::function<double(double)>& closed_form) {
  std::cout << "<polyline fill='none' stroke='" << color << "' points='";
  for (int degrees = 60; degrees <= 180; ++degrees)
    std::cout << x_of(degrees) << ',' << y_of(closed_form(radians(degrees))) << ' ';
  std::cout << "'/>\n";
  double worst = 0;
  for (int degrees = 60; degrees <= 180; degrees += 5) {
    const double value = commutator(radians(degrees)).at(disk);
    worst = std::max(worst, std::abs(value - closed_form(radians(degrees))));
    std::cout << "<circle r='3' cx='" << x_of(degrees) << "' cy='" << y_of(value) << "' fill='" << color << "'/>\n";
  }
  return worst;
}

} // namespace

int main() {
  std::cout
      << "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 700 380' width='700' font-family='system-ui, "
         "sans-serif' font-size='13'>\n"
         "<rect width='700' height='380' fill='#fff'/>\n<path d='M60,45V330H660' fill='none' stroke='#7d8793'/>\n";
  text(60, 26, "Difference in velocity between the two orders, for strikers at speed 1", "start");
  for (int degrees = 60; degrees <= 180; degrees += 30) text(x_of(degrees), 348, std::to_string(degrees) + "°");
  for (const int value : {0, 1, 2}) text(50, y_of(value) + 4, std::to_string(value), "end");
  text(360, 370, "angle between the strikers");
  text(x_of(180), y_of(1) + 24, "each striker", "end", "#0072b2");
  text(x_of(180), y_of(2) + 50, "the struck disk", "end", "#d55e00");
  const double striker = curve(0, "#0072b2", [](double angle) { return std::abs(std::cos(angle)); });
  const double struck =
      curve(2, "#d55e00", [](double angle) { return std::abs(2 * std::cos(angle) * std::sin(angle / 2)); });
  std::cout << "</svg>\n";
  if (std::max(striker, struck) > 1e-12) std::cout << "The dots are off the closed forms.\n";
}
