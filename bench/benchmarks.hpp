#pragma once

namespace carom::bench {

/// Collisions a second in equilibrated fluids, beside the peers that the environment names.
void gas();
/// The simultaneous law on small racks, beside Siconos Numerics.
void racks();
/// Racks of 5,050 and 100,128 balls, from their scenes.
void large_racks();

} // namespace carom::bench
