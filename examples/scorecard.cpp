// Runs every law on the scenarios that have an agreed answer, and prints the scorecard of docs/laws.md.
#include <carom/carom.hpp>

#include <cmath>
#include <iostream>

namespace {

struct Scenario {
  const char* example;
  const char* wanted;
  /// Along x, for the first bodies, which must not spin. Empty if only symmetry is wanted.
  std::vector<double> velocities;
};

bool is_right(const Scenario& scenario, const carom::LawOutcome& outcome) {
  if (scenario.velocities.empty()) return outcome.keeps_symmetry.value_or(false) && !outcome.pulls;
  for (std::size_t i = 0; i < scenario.velocities.size(); ++i) {
    const carom::Body& body = outcome.result.scene.bodies[i];
    if (std::hypot(body.velocity.x - scenario.velocities[i], body.velocity.y, body.spin.z) > 1e-6) return false;
  }
  return true;
}

} // namespace

int main() {
  const std::vector<Scenario> scenarios{{"one-hits-one", "they swap", {0, 2}},
                                        {"cradle", "one in, one out", {0, 0, 0, 0, 1}},
                                        {"two-hit-one", "the outer two swap", {-1, 0, 2}},
                                        {"block-hits-wall", "back, without spin", {-2}},
                                        {"one-hits-two-blocks", "only the far one leaves", {0, 0, 2}},
                                        {"bar-hits-two", "both leave alike", {0, 2, 2}},
                                        {"balls-in-a-frame", "one body, no loss", {1, 1, 1, -1}},
                                        {"heavy-on-light", "both stop", {0, 0}},
                                        {"three-disks", "symmetric, no pull", {}},
                                        {"break", "symmetric, no pull", {}}};
  std::string rule = "|---|---|";
  std::cout << "| Example | Wanted |";
  for (const carom::LawInfo& info : carom::laws()) {
    std::cout << ' ' << info.name << " |";
    rule += ":-:|";
  }
  std::cout << '\n' << rule << '\n';
  for (const Scenario& scenario : scenarios) {
    std::cout << "| `" << scenario.example << "` | " << scenario.wanted << " |";
    for (const carom::LawOutcome& outcome :
         carom::compare(carom::parse_scene(carom::example(scenario.example).text)).outcomes) {
      std::cout << (is_right(scenario, outcome) ? " ✓ |" : " – |");
    }
    std::cout << '\n';
  }
}
