// A law of your own: the slowest approaching contact always goes first.
#include <carom/carom.hpp>

#include <algorithm>
#include <iostream>

namespace {

class SlowestFirst : public carom::CustomLaw {
public:
  std::string_view name() const override { return "slowest-first"; }

  void resolve(carom::ImpactInProgress& impact) const override {
    const auto faster = [&](std::size_t a, std::size_t b) { return impact.speed(a) < impact.speed(b); };
    for (auto contacts = impact.approaching(); !contacts.empty(); contacts = impact.approaching()) {
      impact.newton_step({*std::max_element(contacts.begin(), contacts.end(), faster)});
    }
  }
};

} // namespace

int main() {
  carom::Scene scene = carom::parse_scene(carom::example("two-hit-one").text);
  const SlowestFirst law;
  scene.options.custom_law = &law;
  carom::write_table(std::cout, carom::resolve(scene));
}
