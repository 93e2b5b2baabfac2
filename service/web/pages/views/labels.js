// Places the pitch's labels so that none covers another, or the ball. Units are millimetres, on the screen's axes.

import { svgEl } from "../lib/dom.js";

const DIRECTIONS = [[0, -1], [0, 1], [1, 0], [-1, 0], [1, -1], [-1, -1], [1, 1], [-1, 1]];
const RINGS = 8; // of places to try, each a label's height further from its piece
const GAP_MM = 9;
const LINE_HEIGHT = 1.25;
const RING_COST = 1.5; // against 1 for each base that a label hides

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "700 100px system-ui, sans-serif";
export const widthInEms = (text) => ruler.measureText(text).width / 100;

const overlap = (a, b) => Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth && Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight;

// Returns the box round a circle of the pitch, once the pitch has been turned by `turn` quarters.
function screenBox({ x, y, radius }, turn, scale = 1) {
  const [across, down] = [[x, -y], [y, x], [-x, y], [-y, -x]][turn];
  return { x: across, y: down, halfWidth: radius * scale, halfHeight: radius * scale };
}

function candidates(piece, halfWidth, halfHeight) {
  return Array.from({ length: RINGS }, (_, ring) => {
    const reach = piece.halfWidth + GAP_MM + 2 * ring * halfHeight;
    return DIRECTIONS.map(([dx, dy]) => ({ x: piece.x + dx * (reach + halfWidth), y: piece.y + dy * (reach + halfHeight), halfWidth, halfHeight, ring }));
  }).flat();
}

// `labels` are {text, place, kind}. `room` has the half-length `x` and half-width `y` that they must stay within.
// A label that has no room is left out, and one far from its piece has a line to it.
export function placeLabels(labels, { ball, figures }, { turn, fontMm, room }) {
  const [roomX, roomY] = turn % 2 ? [room.y, room.x] : [room.x, room.y];
  const bases = figures.map((figure) => screenBox(figure, turn));
  const taken = ball ? [screenBox(ball, turn, 2.2)] : []; // with its halo
  const free = (box) => Math.abs(box.x) + box.halfWidth <= roomX && Math.abs(box.y) + box.halfHeight <= roomY && !taken.some((each) => overlap(each, box));
  const cost = (box) => RING_COST * box.ring + bases.filter((base) => overlap(base, box)).length;
  return labels.map(({ text, place, kind = "" }) => {
    const piece = screenBox(place, turn);
    const [best] = candidates(piece, ((widthInEms(text) + 0.2) * fontMm) / 2, (LINE_HEIGHT * fontMm) / 2)
      .filter(free)
      .map((box) => ({ ...box, cost: cost(box) }))
      .sort((a, b) => a.cost - b.cost);
    if (!best) return null;
    taken.push(best);
    const edge = (axis, half) => best[axis] - Math.sign(best[axis] - piece[axis]) * half;
    const leader = best.ring > 0 && svgEl("line", { class: "leader", x1: piece.x, y1: piece.y, x2: edge("x", best.halfWidth), y2: edge("y", best.halfHeight) });
    return [leader, svgEl("text", { class: `name ${kind}`, x: best.x, y: best.y, dy: "0.35em", "font-size": fontMm }, text)];
  });
}
