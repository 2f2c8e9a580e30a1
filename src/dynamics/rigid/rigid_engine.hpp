// The engine for rigid bodies under forces. docs/design.md describes it.
#pragma once

#include "dynamics/engine.hpp"
#include "dynamics/heat_bath.hpp"
#include "dynamics/rigid/readout.hpp"
#include "dynamics/rigid/state/event_report.hpp"
#include "dynamics/rigid/state/watchdog.hpp"
#include "dynamics/rigid/window_pacer.hpp"

#include <chrono>

namespace carom::detail {

class Editor;
class EventLoop;

class RigidEngine final : public Engine {
public:
  /// Throws InputError if the scene holds what it cannot run.
  explicit RigidEngine(const WorldModel& model);
  RigidEngine(const RigidEngine& other, const WorldModel& model);
  ~RigidEngine() override;

  /// With more than one, the listener is told late, and may read only the time.
  unsigned threads = 1;
  WindowPacer pacer;
  /// That have been run on threads.
  std::uint64_t windows = 0;

  std::unique_ptr<Engine> clone(const WorldModel& model) const override;
  void persist(Archive& archive) override;
  Carryover carryover() const override;
  void resume(const Carryover& carryover) override;

  void advance_to(double time, std::uint64_t collision_limit) override;
  /// Only while this is set can it `rewind`.
  void set_backing_up(bool backs_up) {
    backs_up_ = backs_up;
    backup_.in_event = false;
  }
  /// After Interrupted was thrown: goes back to just before that solve.
  void rewind();
  void restart_averages() override;

  Readout& readout() { return readout_; }
  double time() const override { return books_.time; }
  BodyState state(Index id) const override { return readout_.state(world_.body_of(id)); }
  Twist push(Index id) const override { return world_.bodies[world_.body_of(id)].push; }
  void describe_links(Scene& scene) const override { readout_.describe_links(scene); }
  std::vector<Dent> dents() const override;
  void describe_forces(Result& result) const override;
  Measurements measure(const Domain& domain) const override;
  void find_near(const Bounds& region, std::vector<Index>& ids) const override;
  /// Offers each body that the box may meet within `longest`, which `visit` may shorten. Not for a periodic domain.
  void find_along(const SweptBounds& box, const double& longest, const std::function<void(Index id)>& visit) const;
  /// Before the first advance, with the scene's dents. Returns the energy in them.
  double make_first_soft_contacts();

  /// Whether nothing rests on a fixed body, and few bodies on each other.
  bool is_lively() const;
  /// So that every body is where it is shown. It may call the listener.
  void end_all_steps();

  void check(std::span<const Restatement> changes) const override;
  void prepare_to_edit(Index id) override;
  void add(Index id) override;
  void remove(Index id) override;
  void restate(std::span<const Restatement> changes) override;
  void set_push(Index id, const Twist& push);
  /// The model has the new one.
  void take_drag(Index id);
  /// The joint has a motor with some force, and so has the new one. It may call the listener.
  void set_motor(Index joint, const Motor& motor);

private:
  using Clock = std::chrono::steady_clock;

  /// All that is not in the world.
  struct Books {
    /// The clock that callers see.
    double time = 0;
    Watchdog watchdog;
    Averages averages;
    bool only_impacts = true;
    /// Its times count from the start.
    HeatBath bath;
  };

  /// An event changes the world as it goes, so one that is interrupted cannot be undone. But the same state always
  /// gives the same events. So the engine keeps a recent copy of its state, to play forward to just before the event.
  struct Backup {
    std::optional<WorldState> world;
    Books books;
    Tally tally;
    std::uint64_t events_since = 0;
    Clock::time_point renewal;
    /// False after a change from outside, and until an event has ended.
    bool leads_here = false;
    bool in_event = false;
    /// The clocks before that event.
    Instant now;
    double time = 0;
  };

  bool is_due(double time) const { return time == infinity || !(world_.events.first_time() > Instant(time)); }
  double age() const { return elapsed(books_.watchdog.start, world_.now); }
  double kick_time() const {
    return std::max(books_.time, to_double(later(books_.watchdog.start, books_.bath.next_kick)));
  }
  void kick();
  void advance_unkicked(double time, std::uint64_t collision_limit);
  void end_steps(const std::vector<Index>& leaders);
  /// For up to so many seconds.
  void take_events(double time, std::uint64_t collision_limit, double seconds);
  const EventReport& take_next_event(bool endless);
  /// Stops the bodies that yield there. False if there are none.
  bool hold_back(const Jam& jam);
  void take_window(double time, std::uint64_t collision_limit);
  void book(const EventReport& report);
  void tell(const EventReport& report);
  void back_up();
  Editor editor();
  double make_all_soft_contacts(const std::vector<SoftContactPast>& pasts);
  void remake_soft_contacts(const std::vector<Index>& bodies, const std::vector<SoftContactPast>& pasts);
  /// Makes an edit of one body, and books what that does to the kinetic energy and to the count of moving bodies.
  template <class Edit> void edit(Index id, Edit change);

  WorldState world_;
  Books books_;
  Backup backup_;
  bool backs_up_ = false;
  Readout readout_{world_};
  std::unique_ptr<EventLoop> loop_;
};

} // namespace carom::detail
