import { type Figure, isGas, type Scene, velocityOf } from "./model";
import { minus, norm, vec } from "./vector";

export function fastestIn({ bodies, poses }: Figure): number {
  return bodies.reduce((most, _, body) => Math.max(most, norm(velocityOf(poses, body))), 0);
}

/** The scene's time for each second at which its fastest body crosses it in a few, whatever the units. */
export function naturalPace(scene: Scene, figure: Figure): number {
  const extent = norm(minus(figure.region[1], figure.region[0]));
  const speed = Math.max(fastestIn(figure), Math.sqrt(norm(vec(scene.gravity)) * extent));
  return speed > 0 ? extent / speed / (isGas(figure) ? 6 : 3) : 1;
}

/** The stretch of time that the scrubber and the plots first show. */
export const timeSpanOf = (duration: number | undefined, pace: number): number => duration ?? 10 * pace;
