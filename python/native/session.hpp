#pragma once

#include "calls.hpp"
#include "frontend/slices.hpp"
#include "world/stopping.hpp"

#include <atomic>
#include <mutex>

namespace carom::python {

/// A world, with what records it. It is never moved, since its listener points to it.
class Session {
public:
  Session(World start, std::string label, bool records_events);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() = default;

  /// Every use goes through this, without the GIL, so that threads may share a world.
  template <class Work> auto use(Work work) {
    const nb::gil_scoped_release released;
    const std::scoped_lock lock(mutex_);
    return work();
  }

  /// The same, for work that reads the bodies.
  template <class Work> auto read(Work work) {
    catch_up();
    return use(work);
  }

  // These answer Ctrl-C, and are called with the GIL.
  void catch_up();
  /// Works for a moment. True once the clock is at `time`, or the collisions are at their limit.
  bool advance_towards(double time, std::uint64_t collision_limit, double longest_slice);

  void open_outputs(const std::vector<std::string>& files);
  void finish_outputs();

  World world;
  const std::string label;
  const bool records_events;
  /// Rows of the time, both bodies, the point, the normal, the impulse, the speeds before and after, the friction
  /// impulse, and whether a pocket took part.
  std::vector<double> events;
  std::vector<Output> outputs;
  std::optional<Survey> survey;
  /// While the outputs are finished after Ctrl-C.
  std::optional<detail::Haste> haste;

private:
  /// Asked now and then in a long solve, which is given up if it says so.
  using Stop = std::function<bool()>;
  /// `work` returns false if it was stopped, and can then be called again.
  void answering_signals(const std::function<bool(const Stop&)>& work);
  bool catch_up_unless(const Stop& stop);
  void listen();
  void record(double time, const ContactResult& contact);

  std::mutex mutex_;
  std::atomic<bool> has_long_solves_ = false;
  frontend::Slices slices_;
};

} // namespace carom::python
