// Put it back: how far each piece has still to go, and what is wrong with a restart as it is set.

import { format } from "../lib/catalogue.js";
import { el, refill } from "../lib/dom.js";
import { live, sighted } from "../lib/live.js";
import { decimal, language, say } from "../lib/words.js";
import { loupeView, way } from "./loupe.js";

const MOST_LINES = 4;
const SETTING_MM = 40;

// Distance is a right on request (2.4.1), and unasked a goalkeeper's place is spoken of only after the shot (8.1.8).
const onRequest = ({ flaw }) => flaw === "too_near" || flaw === "keeper_outside";

// While the ball is still far from its spot, nobody has begun to set the figures.
export function shownFaults(guide, asked) {
  const begun = !guide?.places.some(({ ball, left }) => ball && !(left !== null && left < SETTING_MM));
  return begun ? (guide?.faults ?? []).filter((fault) => asked || !onRequest(fault)) : [];
}

function progress(target) {
  const { ball, figure, team, place, left, there } = target;
  const name = ball ? say.ball : `${team ? say.teams[team][0] : ""}${figure ?? ""}`;
  const state = there ? say.inPlace : !place ? say.takeOff : left === null ? say.notInSight : `${format(say.toGo, { mm: decimal(left, left < 10 ? 1 : 0) })} ${way(target)}`;
  return [there ? "there" : "", `${name}: ${state}`];
}

export function guideView() {
  const [words, loupe] = [el("div"), loupeView()];
  const node = el("section", { id: "guide", hidden: true }, words, loupe.svg);
  function draw(asked) {
    const guide = sighted() ? live.guide : null;
    const faults = shownFaults(guide, asked).filter(({ flaw }) => flaw !== "ball_misplaced");
    const lines = [...(guide?.places ?? []).map(progress), ...faults.map((fault) => ["", fault.words[language]])];
    const done = lines.every(([state]) => state);
    const shown = lines.sort(([a], [b]) => a.length - b.length).slice(0, MOST_LINES);
    const more = lines.length > MOST_LINES ? ` (+${lines.length - MOST_LINES})` : "";
    Object.assign(node, { hidden: !lines.length, className: done ? "done" : "" });
    loupe.draw(guide?.places ?? []);
    refill(words, [shown, more], () => [
      el("h2", {}, done ? say.allInPlace : say.putItBack + more),
      el("ul", {}, shown.map(([state, text]) => el("li", { class: state }, text))),
    ]);
  }
  return { node, draw };
}
