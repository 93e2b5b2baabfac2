// Asks where a restart is taken, or where an offence was, by a tap on the pitch.

import { decisionText } from "../lib/actions.js";
import { button, choice, el } from "../lib/dom.js";
import { live, pitchInView } from "../lib/live.js";
import { prefs } from "../lib/prefs.js";
import { messages } from "../lib/text.js";
import { pitchView } from "../views/pitch.js";
import { hint, open } from "./panel.js";

const FIXED_SPOTS = ["penalty_flick", "kick_off"];
const FREE_FLICKS = ["free_flick", "direct_free_flick"];

export const needsPlace = ({ type, restart }) => type === "award_restart" && !FIXED_SPOTS.includes(restart);

// A ball that is out of play says nothing of where a free-flick is due.
function ballPlace({ type, restart }) {
  const ball = pitchInView() && live.position.ball;
  const onThePitch = type === "penalise" || FREE_FLICKS.includes(restart);
  return ball?.seen && (!onThePitch || ball.out.verdict === "no") ? [ball.x, ball.y] : null;
}

// `target` is as in decision-keys.js. The mark starts at the decision's own place, or else on the ball.
export function openPlace(target, decision) {
  const placeField = decision.type === "penalise" ? "at" : "near";
  let [place, chosen] = [decision[placeField] ?? ballPlace(decision), decision];

  function build({ watch }) {
    const pitch = pitchView(null, (tapped) => draw((place = tapped)));
    const give = button(messages.giveIt, () => target.give({ ...chosen, [placeField]: place }), { class: "primary" });
    function draw() {
      pitch.draw({ turn: prefs.turn ?? 0, bare: true, place });
      give.disabled = !place && !live.status.no_camera; // with no camera, nothing is measured from the place
    }
    watch(draw);
    const kinds = FREE_FLICKS.includes(decision.restart) && choice(messages.freeFlick, messages.freeFlicks, decision.restart, (restart) => (chosen = { ...decision, restart }));
    return [hint(messages.tapThePlace), el("div", { class: "screen cloth" }, pitch.svg), el("div", { class: "row" }, kinds, give)];
  }
  open("controls", decisionText(decision), build, { back: target.back });
}
