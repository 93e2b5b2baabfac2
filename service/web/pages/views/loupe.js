// One piece and its target, magnified: on the whole pitch, two millimetres are a single pixel.

import { fill, shape } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { prefs } from "../lib/prefs.js";

const HALF_MM = 30;

export const pieceOf = ({ ball, figure }, position = live.position) => (ball ? position.ball : position.figures.find(({ id }) => id === figure));

// Which way the piece has to go, as the pitch is now drawn.
export function way(target) {
  const now = pieceOf(target);
  if (!now) return "";
  const eighths = Math.round((Math.atan2(target.place.x - now.x, target.place.y - now.y) * 4) / Math.PI);
  return [..."↑↗→↘↓↙←↖"][(eighths + 8 + 2 * (prefs.turn ?? 0)) % 8] + "\ufe0e"; // as text: iOS would make it an emoji
}

export function loupeView() {
  const svg = shape("svg", { class: "loupe", viewBox: `${-HALF_MM} ${-HALF_MM} ${2 * HALF_MM} ${2 * HALF_MM}`, "aria-hidden": "true" });
  function draw(places) {
    const near = places.filter((each) => each.place && each.left !== null && each.left < HALF_MM + each.place.radius && pieceOf(each));
    const [target] = near.sort((a, b) => a.there - b.there || a.left - b.left); // the one in the referee's fingers
    svg.toggleAttribute("hidden", !target);
    if (!target) return;
    const [now, { x, y, radius }] = [pieceOf(target), target.place];
    const piece = shape("circle", { class: `piece ${target.ball ? "" : now.team}`, cx: now.x - x, cy: y - now.y, r: radius });
    const outline = shape("circle", { class: target.there ? "aim there" : "aim", r: radius + 2 });
    fill(svg, shape("g", { transform: `rotate(${90 * (prefs.turn ?? 0)})` }, piece, outline));
  }
  return { svg, draw };
}
