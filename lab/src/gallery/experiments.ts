// Scenes that only the lab has. They are too long to list, or made to be played.
import type { Body, Scene } from "../model";

const goldenShare = (3 - Math.sqrt(5)) / 2;
/** From 0 to 1, evenly and with no pattern. */
const scattered = (index: number): number => (index * goldenShare) % 1;
const brief = (value: number): number => Number(value.toFixed(3));

/** Row by row from the bottom, with every other row shifted. */
function grains(
  columns: number,
  rows: number,
  pitch: number,
  bottom: number,
  radiusOf: (index: number) => number,
): Body[] {
  return Array.from({ length: columns * rows }, (_, k) => {
    const row = Math.floor(k / columns);
    const x = ((k % columns) + 0.5 + 0.4 * (row % 2) + 0.04 * scattered(k)) * pitch;
    return { radius: radiusOf(k), position: [brief(x), brief(bottom + (row + 0.5) * pitch)] };
  });
}

function poolGame(table: Scene): Scene {
  const [cue, ...rest] = table.bodies ?? [];
  const placed = { ...cue, position: [cue.position[0], 0, cue.position[2]], velocity: undefined, spin: undefined };
  return { ...table, title: "Play pool", bodies: [placed, ...rest] };
}

function shakenBed(): Scene {
  const oscillation = { amplitude: [0, 0.5], frequency: 1.5 };
  return {
    title: "A shaken bed",
    dimension: 2,
    restitution: 0.9,
    gravity: [0, -10],
    domain: { min: [0, 0], max: [27, 26] },
    bodies: [
      { name: "plate", shape: "plane", normal: [0, 1], position: [0, 2], oscillation },
      ...grains(24, 5, 1.1, 2.1, () => 0.5),
    ],
  };
}

function forceChains(): Scene {
  return {
    title: "Force chains in a pile",
    dimension: 2,
    restitution: 0.2,
    friction: 0.4,
    accuracy: 1e-6,
    gravity: [0, -10],
    domain: { min: [0, 0], max: [20.6, 14] },
    bodies: grains(16, 10, 1.25, 0, (k) => brief(0.42 + 0.18 * scattered(7 * k))),
  };
}

function equalSpeeds(): Scene {
  const [side, pitch] = [30, 2.5];
  const bodies = Array.from({ length: side * side }, (_, k) => {
    const angle = 2 * Math.PI * scattered(k * k);
    const position = [k % side, Math.floor(k / side)].map((place) => (place + 0.5) * pitch);
    return { radius: 0.5, position, velocity: [Math.cos(angle), Math.sin(angle)].map(brief) };
  });
  const domain = { min: [0, 0], max: [side * pitch, side * pitch], periodic: true };
  return { title: "A gas finds Maxwell's curve", dimension: 2, domain, bodies };
}

export function experiments(example: (name: string) => Scene): Record<string, Scene> {
  return {
    "pool-game": poolGame(example("pool-table")),
    "shaken-bed": shakenBed(),
    "force-chains": forceChains(),
    "equal-speeds": equalSpeeds(),
  };
}
