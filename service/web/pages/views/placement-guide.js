// The "Put it back" guide: how far each piece is from its place, and what is wrong with the set-up of a restart.

import { format } from "../lib/catalogue.js";
import { el, fillIfChanged } from "../lib/dom.js";
import { live, pitchInView } from "../lib/live.js";
import { decimal, language, messages } from "../lib/text.js";
import { directionArrow, magnifierView } from "./magnifier.js";

const MAX_LINES = 4;
const NEAR_SPOT_MM = 40;

// These show only on request: distance must be asked for (2.4.1), and a goalkeeper's place is judged after the shot (8.1.8).
const onRequest = ({ flaw }) => flaw === "too_near" || flaw === "keeper_outside";

// Returns the faults to show. There are none while the ball is far from its spot, since the figures are not yet being set.
export function shownFaults(guide, asked) {
  const begun = !guide?.places.some(({ ball, left }) => ball && !(left !== null && left < NEAR_SPOT_MM));
  return begun ? (guide?.faults ?? []).filter((fault) => asked || !onRequest(fault)) : [];
}

function progress(target) {
  const { ball, figure, team, place, left, there } = target;
  const name = ball ? messages.ball : `${team ? messages.teams[team][0] : ""}${figure ?? ""}`;
  const state = there ? messages.inPlace : !place ? messages.takeOff : left === null ? messages.notInSight : `${format(messages.toGo, { mm: decimal(left, left < 10 ? 1 : 0) })} ${directionArrow(target)}`;
  return [there ? "there" : "", `${name}: ${state}`];
}

export function guideView() {
  const [list, magnifier] = [el("div"), magnifierView()];
  const node = el("section", { id: "guide", hidden: true }, list, magnifier.svg);
  function draw(asked) {
    const guide = pitchInView() ? live.guide : null;
    const faults = shownFaults(guide, asked).filter(({ flaw }) => flaw !== "ball_misplaced");
    const lines = [...(guide?.places ?? []).map(progress), ...faults.map((fault) => ["", fault.words[language]])];
    const done = lines.every(([state]) => state);
    const shown = lines.sort(([a], [b]) => a.length - b.length).slice(0, MAX_LINES);
    const more = lines.length > MAX_LINES ? ` (+${lines.length - MAX_LINES})` : "";
    Object.assign(node, { hidden: !lines.length, className: done ? "done" : "" });
    magnifier.draw(guide?.places ?? []);
    fillIfChanged(list, [shown, more], () => [
      el("h2", {}, done ? messages.allInPlace : messages.putItBack + more),
      el("ul", {}, shown.map(([state, text]) => el("li", { class: state }, text))),
    ]);
  }
  return { node, draw };
}
