#include "dynamics/rigid/window.hpp"

#include "collision/broad_phase/periodic_query.hpp"
#include "numeric/interruption.hpp"
#include "numeric/sort_uniquely.hpp"
#include "numeric/threads.hpp"

#include <chrono>

namespace carom::detail {
namespace {

/// More regions than this for each thread share jobs.
constexpr std::size_t most_jobs_a_thread = 32;
/// Of running the jobs that met.
constexpr int most_reruns = 3;
/// A large job that is so many times as large as the rest gains more if the threads share its steps.
constexpr std::size_t dominance = 2;

/// Calls `visit(its body in the whole world, all that its fat box has covered)` for each collider of the members.
template <class Visit> void for_each_sweep(const Excerpt& excerpt, Visit visit) {
  for (const Collider& collider : excerpt.world.colliders) {
    const Index body = excerpt.numbering().bodies[collider.body];
    if (!collider.swept.empty() && std::binary_search(excerpt.members().begin(), excerpt.members().end(), body))
      visit(body, collider.swept);
  }
}

std::uint64_t rank_in_whole(const Excerpt& excerpt) {
  const auto [kind, subject] = excerpt.world.events.first();
  const Numbering& whole = excerpt.numbering();
  if (kind != EventQueue::Kind::pair) return EventQueue::rank(kind, whole.bodies[subject]);
  const ContactPair& pair = excerpt.world.pairs[subject];
  return EventQueue::rank(kind, whole.colliders[pair.a], whole.colliders[pair.b]);
}

} // namespace

Window::Window(const WorldState& world, const Watchdog& watchdog, const Instant& end, unsigned threads)
    : world_(world), watchdog_(watchdog), end_(end), threads_(threads) {
  regions_.start(world.bodies.size());
  for (const ContactPair& pair : world.pairs) {
    if (pair.a != no_index) join(world.colliders[pair.a].body, world.colliders[pair.b].body);
  }
  for (Index body = 0; body < world.bodies.size(); ++body) {
    for (const Index link : world.bodies[body].links) join(world.links[link].a, world.links[link].b);
    join(body, world.bodies[body].island);
  }
  find_jobs();
}

void Window::join(Index a, Index b) {
  if (is_member(a) && is_member(b)) regions_.join(a, b);
}

void Window::find_jobs() {
  std::vector<Index> active;
  for (Index body = 0; body < world_.bodies.size(); ++body) {
    const auto is_due = [&](EventQueue::Kind kind) { return !(world_.events.time_of(kind, body) > end_); };
    if (std::any_of(EventQueue::body_kinds.begin(), EventQueue::body_kinds.end(), is_due))
      active.push_back(region_of(body));
  }
  for (Index pair = 0; pair < world_.pairs.size(); ++pair) {
    if (world_.events.time_of(EventQueue::Kind::pair, pair) > end_) continue;
    const auto [a, b] = world_.bodies_of(world_.pairs[pair]);
    active.push_back(region_of(is_member(a) ? a : b));
  }
  sort_uniquely(active);
  const std::size_t regions_a_job = active.size() / (most_jobs_a_thread * threads_) + 1;
  for (std::size_t k = 0; k < active.size(); ++k) join(active[k], active[k - k % regions_a_job]);
  for (const Index body : active) jobs_[region_of(body)];
}

/// The planes, and whatever else stands still in or about the region.
std::vector<Index> Window::scenery_for(const Job& job) const {
  std::vector<Index> scenery = job.scenery;
  const auto take = [&](Index collider) {
    if (!is_member(world_.colliders[collider].body)) scenery.push_back(world_.colliders[collider].body);
  };
  std::for_each(world_.planes.begin(), world_.planes.end(), take);
  Bounds bounds;
  for (const Index member : job.members) {
    const BodySim& sim = world_.bodies[member];
    for (Index i = sim.first_collider; i < sim.end_collider; ++i) bounds.include(world_.colliders[i].fat_box);
  }
  if (!bounds.empty())
    query_periodically(world_.tree, bounds.grown(largest_component(bounds.extent()) / 2), world_.model->period(), take);
  return scenery;
}

void Window::advance(Job& job, std::uint64_t collisions) const {
  const auto start = std::chrono::steady_clock::now();
  job.excerpt = std::make_unique<Excerpt>(world_, job.members, scenery_for(job));
  job.excerpt->start_clock(world_);
  WorldState& world = job.excerpt->world;
  const auto loop = std::make_unique<EventLoop>(world);
  Watchdog watchdog = watchdog_;
  std::uint64_t rank = 0;
  try {
    while (!(world.events.first_time() > end_) && job.collisions < collisions) {
      Interruptible::poll();
      watchdog.check_clock(world);
      rank = std::max(world.events.first_time() == world.now ? rank : 0, rank_in_whole(*job.excerpt));
      const EventReport& report = loop->take_next_event();
      job.collisions += report.tally.collisions;
      if (!report.is_empty()) job.reports.push_back({rank, report});
    }
  } catch (const Error&) {
    job.failed = true; // one thread will meet the same, and stop where it should
  }
  job.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void Window::check_against_world(Job& job, std::vector<std::pair<Index, Index>>& meetings, bool& lacks_scenery) {
  for_each_sweep(*job.excerpt, [&](Index body, const Bounds& swept) {
    query_periodically(world_.tree, swept, world_.model->period(), [&](Index collider) {
      const Index other = world_.colliders[collider].body;
      if (job.excerpt->local(other) != no_index || (world_.bodies[body].fixed && world_.bodies[other].fixed)) return;
      if (is_member(other)) {
        meetings.emplace_back(body, other);
      } else {
        job.scenery.push_back(other);
        lacks_scenery = true;
      }
    });
  });
}

bool Window::find_conflicts() {
  const Vector& period = world_.model->period();
  std::vector<std::pair<Index, Index>> meetings;
  DynamicTree earlier_jobs;
  for (auto& [region, job] : jobs_) {
    bool lacks_scenery = false;
    check_against_world(job, meetings, lacks_scenery);
    if (lacks_scenery) meetings.emplace_back(region, region);
    for_each_sweep(*job.excerpt, [&](Index body, const Bounds& swept) {
      query_periodically(earlier_jobs, swept, period, [&](Index other) { meetings.emplace_back(body, other); });
    });
    for_each_sweep(*job.excerpt, [&](Index body, const Bounds& swept) {
      const Bounds cut = within_one_period(swept, period);
      earlier_jobs.insert(cut.shifted(world_.model->wrapped(cut.centre()) - cut.centre())
                              .grown(tolerance::position_round_off * cut.farthest_coordinate()),
                          body);
    });
  }
  for (const auto& [a, b] : meetings) join(a, b);
  std::map<Index, Job> again;
  for (const auto& [a, b] : meetings) again[region_of(a)];
  for (auto job = jobs_.begin(); job != jobs_.end();) {
    const auto heir = again.find(region_of(job->first));
    if (heir == again.end()) {
      ++job;
      continue;
    }
    heir->second.scenery.insert(heir->second.scenery.end(), job->second.scenery.begin(), job->second.scenery.end());
    job = jobs_.erase(job);
  }
  jobs_.merge(again);
  return !meetings.empty();
}

bool Window::run(std::uint64_t collisions) {
  for (int round = 0; round <= most_reruns && jobs_.size() > 1; ++round) {
    std::vector<Job*> due;
    std::size_t members = 0;
    for (Index body = 0; body < world_.bodies.size(); ++body) {
      const auto job = is_member(body) ? jobs_.find(region_of(body)) : jobs_.end();
      if (job == jobs_.end() || job->second.excerpt) continue;
      if (job->second.members.empty()) due.push_back(&job->second);
      job->second.members.push_back(body);
      ++members;
    }
    // The largest go first, so that the threads end together.
    std::stable_sort(due.begin(), due.end(),
                     [](const Job* p, const Job* q) { return p->members.size() > q->members.size(); });
    const std::size_t most = due[0]->members.size();
    if (most >= fewest_shared_bodies && most > dominance * (members - most)) return false;
    run_jobs(due.size(), threads_, [&](std::size_t k) { advance(*due[k], collisions); });
    std::uint64_t made = 0;
    for (const auto& [region, job] : jobs_) {
      made += job.collisions;
      if (job.failed || made >= collisions) return false;
    }
    if (!find_conflicts()) return true;
    had_conflicts_ = true;
  }
  return false;
}

std::vector<EventReport> Window::commit(WorldState& world) {
  std::vector<RankedReport*> ranked;
  for (auto& [region, job] : jobs_) {
    job.excerpt->put_back(world);
    world.now = std::max(world.now, job.excerpt->world.now);
    for (RankedReport& report : job.reports) ranked.push_back(&report);
  }
  std::stable_sort(ranked.begin(), ranked.end(), [](const RankedReport* p, const RankedReport* q) {
    return p->report.time < q->report.time || (p->report.time == q->report.time && p->rank < q->rank);
  });
  std::vector<EventReport> reports;
  reports.reserve(ranked.size());
  for (RankedReport* entry : ranked) reports.push_back(std::move(entry->report));
  return reports;
}

double Window::useful_work() const {
  double seconds = 0;
  for (const auto& [region, job] : jobs_) seconds += job.seconds;
  return seconds;
}

} // namespace carom::detail
