// Two disks strike a third at one instant: in one order, in the other, and by the symmetric law.
import { type ImpactOptions, resolveBodies, type RigidContact } from "carom";

import { heading, scaled, type Vec, zero } from "../vector";

/**
 * Takes each striker's bearing from the struck disk, and then how far each one's aim is off its centre, in degrees.
 * Gives the three velocities before, after each order, and after the symmetric law.
 */
export function threeDisks(angles: number[]): Vec[][] {
  const before = [...[0, 1].map((striker) => scaled(heading(angles[striker] + angles[2 + striker]), -1)), zero];
  const [a, b] = [0, 1].map((striker) => ({ a: 2, b: striker, normal: heading(angles[striker]) }));
  const after = (velocities: Vec[], contacts: RigidContact[], options?: ImpactOptions) =>
    resolveBodies(
      velocities.map((velocity) => ({ velocity })),
      contacts,
      options,
    ).velocities;
  return [
    before,
    after(after(before, [a]), [b]),
    after(after(before, [b]), [a]),
    after(before, [a, b], { law: "symmetric" }),
  ];
}
