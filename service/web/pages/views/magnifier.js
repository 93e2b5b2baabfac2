// Magnifies one piece and its target place, because on the whole pitch two millimetres are a single pixel.

import { fill, svgEl } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { prefs } from "../lib/prefs.js";

const HALF_MM = 30;

export const pieceOf = ({ ball, figure }, position = live.position) => (ball ? position.ball : position.figures.find(({ id }) => id === figure));

// Returns an arrow from the piece towards its place, allowing for how the pitch is turned on the screen.
export function directionArrow(target) {
  const now = pieceOf(target);
  if (!now) return "";
  const eighths = Math.round((Math.atan2(target.place.x - now.x, target.place.y - now.y) * 4) / Math.PI);
  return [..."↑↗→↘↓↙←↖"][(eighths + 8 + 2 * (prefs.turn ?? 0)) % 8] + "\ufe0e"; // as text: iOS would make it an emoji
}

export function magnifierView() {
  const svg = svgEl("svg", { class: "magnifier", viewBox: `${-HALF_MM} ${-HALF_MM} ${2 * HALF_MM} ${2 * HALF_MM}`, "aria-hidden": "true" });
  function draw(places) {
    const near = places.filter((each) => each.place && each.left !== null && each.left < HALF_MM + each.place.radius && pieceOf(each));
    const [target] = near.sort((a, b) => a.there - b.there || a.left - b.left); // the nearest that is not yet in place, which the referee is moving
    svg.toggleAttribute("hidden", !target);
    if (!target) return;
    const [now, { x, y, radius }] = [pieceOf(target), target.place];
    const piece = svgEl("circle", { class: `piece ${target.ball ? "" : now.team}`, cx: now.x - x, cy: y - now.y, r: radius });
    const outline = svgEl("circle", { class: target.there ? "aim there" : "aim", r: radius + 2 });
    fill(svg, svgEl("g", { transform: `rotate(${90 * (prefs.turn ?? 0)})` }, piece, outline));
  }
  return { svg, draw };
}
