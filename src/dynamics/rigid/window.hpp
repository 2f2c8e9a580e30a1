// Advances a world through a window of time on several threads.
//
// Bodies that are joined by pairs or links form a region. Each region with an event in the window is a job, which
// advances an excerpt. If two regions turn out to have come near each other, they are joined and run again. So every
// body goes through the events that it would on one thread, and the reports are put into that order too.
#pragma once

#include "dynamics/rigid/event_loop.hpp"
#include "dynamics/rigid/state/excerpt.hpp"
#include "dynamics/rigid/state/watchdog.hpp"
#include "numeric/disjoint_sets.hpp"

#include <map>

namespace carom::detail {

/// With fewer, threads that share a step spend more on passing its data between their cores than they save.
inline constexpr std::size_t fewest_shared_bodies = 1500;

class Window {
public:
  /// Finds the regions. The window has the events up to `end`.
  Window(const WorldState& world, const Watchdog& watchdog, const Instant& end, unsigned threads);

  /// False if there are not two jobs that stay apart, if one is most of the work, if one fails, or if they make so
  /// many `collisions`. The events must then be taken one by one. It does not change the world.
  bool run(std::uint64_t collisions);
  /// After a `run` that was true: gives the world its state, and returns the reports.
  std::vector<EventReport> commit(WorldState& world);

  /// The seconds that the jobs took, without those that were run again.
  double useful_work() const;
  /// Whether any were.
  bool had_conflicts() const { return had_conflicts_; }

private:
  struct RankedReport {
    /// The highest of its job's events so far at its instant. Merging by it gives the order of one thread.
    std::uint64_t rank = 0;
    EventReport report;
  };
  struct Job {
    std::vector<Index> members;
    /// Fixed bodies that it was found to need.
    std::vector<Index> scenery;
    std::unique_ptr<Excerpt> excerpt;
    std::vector<RankedReport> reports;
    std::uint64_t collisions = 0;
    double seconds = 0;
    bool failed = false;
  };

  bool is_member(Index body) const { return !world_.bodies[body].fixed || world_.bodies[body].is_moving_wall(); }
  Index region_of(Index body) { return regions_.find(body); }
  void join(Index a, Index b);
  void find_jobs();
  std::vector<Index> scenery_for(const Job& job) const;
  void advance(Job& job, std::uint64_t collisions) const;
  /// Joins the regions that came near each other, and clears the jobs that must be run again. True if there are any.
  bool find_conflicts();
  void check_against_world(Job& job, std::vector<std::pair<Index, Index>>& meetings, bool& lacks_scenery);

  const WorldState& world_;
  const Watchdog& watchdog_;
  Instant end_;
  unsigned threads_;
  DisjointSets regions_;
  std::map<Index, Job> jobs_;
  bool had_conflicts_ = false;
};

} // namespace carom::detail
