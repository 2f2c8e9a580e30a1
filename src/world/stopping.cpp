#include "world/stopping.hpp"

#include "dynamics/rigid/rigid_engine.hpp"
#include "numeric/interruption.hpp"
#include "world/world_parts.hpp"

namespace carom::detail {
namespace {

void set_rigid_flag(World& world, bool RigidEngine::* flag, bool value) {
  if (RigidEngine* rigid = WorldParts::of(world).rigid()) rigid->*flag = value;
}

bool catch_up_soon(World& world) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + std::chrono::milliseconds(200);
  return unless_stopped(world, [&] { return Clock::now() > deadline; }, [&] { catch_up(world); });
}

} // namespace

bool unless_stopped(World& world, const std::function<bool()>& stop, const std::function<void()>& work) {
  WorldParts& parts = WorldParts::of(world);
  set_rigid_flag(world, &RigidEngine::backs_up, true);
  try {
    const Interruptible interruptible([&] {
      if (stop()) throw Interrupted();
    });
    work();
  } catch (const Interrupted&) {
    // The ball engine changes nothing until its solve has ended.
    if (RigidEngine* rigid = parts.rigid()) parts.engine = rigid->rewound();
    return false;
  } catch (...) {
    set_rigid_flag(world, &RigidEngine::backs_up, false);
    throw;
  }
  set_rigid_flag(world, &RigidEngine::backs_up, false);
  return true;
}

void catch_up(World& world) {
  if (RigidEngine* rigid = WorldParts::of(world).rigid()) rigid->catch_up();
}

Haste::Haste(World& world) : world_(world), exact_(catch_up_soon(world)) {
  set_rigid_flag(world_, &RigidEngine::hasty, true);
}

Haste::~Haste() { set_rigid_flag(world_, &RigidEngine::hasty, false); }

} // namespace carom::detail
