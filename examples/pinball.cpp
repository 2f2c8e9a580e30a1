// Plays the pinball table for a minute, at 60 frames a second, and times the frames.
// A flipper goes up when the ball enters its zone. A bumper kicks the ball that hits it, and a drained ball is served
// again.
#include <carom/carom.hpp>

#include <algorithm>
#include <array>
#include <ctime>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

namespace {

constexpr int frames = 3600;
constexpr int frames_up = 12;
constexpr double kick = 0.03;
constexpr std::size_t ball = 0;

class Game {
public:
  Game() {
    for (const carom::Body& body : world_.scene().bodies) names_.push_back(body.name);
    world_.on_collision([this](double, const carom::ContactResult& contact) { events_.push_back(contact); });
  }

  void play(int frame) {
    for (std::size_t side = 0; side < 2; ++side) {
      const double sense = side == 0 ? 1 : -1;
      const bool is_up = frame < raised_.at(side) + frames_up;
      world_.set_motor(side, is_up ? carom::Motor{30 * sense, 0.6} : carom::Motor{-10 * sense, 0.05});
    }
    world_.advance_to((frame + 1) / 60.0);
    // A listener may not change the world, so the events are answered here.
    for (const carom::ContactResult& event : std::exchange(events_, {})) {
      if (event.a == ball && event.b < names_.size()) answer(event, names_[event.b], frame);
    }
  }

  int balls = 1;
  int flips = 0;
  int kicks = 0;

private:
  void answer(const carom::ContactResult& event, const std::string& other, int frame) {
    if (other.starts_with("bumper")) {
      world_.apply_impulse(ball, event.normal * -kick, world_.state(ball).position);
      ++kicks;
    }
    if (event.passage != carom::Passage::enter) return;
    if (other == "drain") {
      world_.set_state(ball, {serve_.position, serve_.velocity * (1 + balls++ / 10.0)});
    } else if (int& raised = raised_.at(other == "left zone" ? 0 : 1); frame > raised + 2 * frames_up) {
      raised = frame;
      ++flips;
    }
  }

  carom::World world_{carom::parse_scene(carom::example("pinball").text)};
  carom::BodyState serve_ = world_.state(ball);
  std::vector<std::string> names_;
  std::vector<carom::ContactResult> events_;
  /// The frame at which each flipper last went up.
  std::array<int, 2> raised_{-frames_up, -frames_up};
};

} // namespace

int main() {
  Game game;
  double total = 0;
  double longest = 0;
  for (int frame = 0; frame < frames; ++frame) {
    const std::clock_t start = std::clock();
    game.play(frame);
    const double milliseconds = 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    total += milliseconds;
    longest = std::max(longest, milliseconds);
  }
  std::cout << game.balls << " balls, " << game.flips << " flips, " << game.kicks << " kicks\n";
  std::cout << "a frame takes " << total / frames << " ms, and the longest " << longest << " ms\n";
}
