// The painted lines and the goals. Units are millimetres; SVG's y points down, so every y is negated.

import { svgEl } from "../lib/dom.js";

const USUAL_GOAL = { middle: 0, width: 125, depth: 60 };
const ENDS = { left: -1, right: 1 };
const SIDES = { bottom: -1, top: 1 };

const straight = (across) => ({ stations: [], middles: [across] });

// Drawn where no camera has measured the pitch.
export const USUAL_PITCH = {
  length: 1200,
  width: 800,
  goal_lines: { left: straight(-600), right: straight(600) },
  shooting_lines: { left: straight(-300), right: straight(300) },
  touchlines: { bottom: straight(-400), top: straight(400) },
  centre_line: straight(0),
  markings: {},
};

export function box(kind, x1, x2, y1, y2) {
  const [width, height] = [Math.abs(x2 - x1), Math.abs(y2 - y1)];
  return svgEl("rect", { class: kind, x: Math.min(x1, x2), y: -Math.max(y1, y2), width, height });
}

// Returns [across, along] points from one end of a painted line to the other.
export function linePoints({ stations, middles }, half) {
  const inner = stations.map((along, n) => [middles[n], along]).filter(([, along]) => Math.abs(along) < half);
  return [[middles[0], -half], ...inner, [middles.at(-1), half]];
}

function paintedLine(line, usual, half, lengthwise) {
  const points = linePoints(line ?? straight(usual), half)
    .map(([across, along]) => (lengthwise ? `${along},${-across}` : `${across},${-along}`))
    .join(" ");
  return svgEl("polyline", { class: line ? "paint" : "paint missing", points });
}

export function markings(pitch) {
  const [x, y, sizes] = [pitch.length / 2, pitch.width / 2, pitch.markings];
  const parts = [box("cloth", -x, x, -y, y), paintedLine(pitch.centre_line, 0, y)];
  if (sizes.centre_circle_radius) parts.push(svgEl("circle", { class: "paint minor", r: sizes.centre_circle_radius }));
  for (const [name, sign] of Object.entries(SIDES)) parts.push(paintedLine(pitch.touchlines[name], sign * y, x, true));
  for (const [name, sign] of Object.entries(ENDS)) {
    for (const area of ["penalty_area", "goal_area"]) {
      const [depth, width] = [sizes[`${area}_depth`], sizes[`${area}_width`]];
      if (depth && width) parts.push(box("paint minor", sign * x, sign * (x - depth), -width / 2, width / 2));
    }
    if (sizes.penalty_spot) parts.push(svgEl("circle", { class: "paint minor", cx: sign * (x - sizes.penalty_spot), r: 1.5 }));
    const goal = pitch.goals?.[name] ?? USUAL_GOAL;
    parts.push(
      paintedLine(pitch.goal_lines[name], sign * x, y),
      paintedLine(pitch.shooting_lines[name], (sign * x) / 2, y),
      box("goal", sign * x, sign * (x + goal.depth), goal.middle - goal.width / 2, goal.middle + goal.width / 2),
    );
  }
  return parts;
}
