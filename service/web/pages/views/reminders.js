// What the referee's page asks of its referee, as notices for `noticesView`.

import { format } from "../lib/catalogue.js";
import { button, el } from "../lib/dom.js";
import { live, redraw } from "../lib/live.js";
import { prefer, prefs } from "../lib/prefs.js";
import { audible } from "../lib/sound.js";
import { decide, steadied } from "../lib/taps.js";
import { say, teamName, today } from "../lib/words.js";
import { test } from "../panels/alerts.js";
import { arrow } from "./pitch.js";

let slept = false;
document.addEventListener("visibilitychange", () => (slept ||= document.hidden && Boolean(live.match?.clock_running)));

export const asking = (words, ...buttons) => [el("span", {}, words), buttons];
const other = (words, action) => button(words, action, { class: "lesser" });

// A page cannot tell that a device is muted, so once a day it asks. A second tap in the same place only chimes again.
export function soundNotice() {
  const chime = () => test("chime");
  const heard = () => redraw(prefer({ heardOn: today() }));
  if (!audible()) return ["sound", "", () => asking(say.soundNotice, button(say.turnOnSound, chime))];
  return prefs.heardOn !== today() && ["hear", "", () => asking(say.hearNotice, button(say.heardIt, heard), other(say.playChime, chime))];
}

export const sleptNotice = () => slept && ["slept", "", () => asking(say.hiddenNotice, button(say.close, () => redraw((slept = false))))];

const setEnds = steadied((home) => decide({ type: "set_ends", home }));

export function endsNotice() {
  const { home_end, names } = live.match;
  const [left, otherEnd] = [home_end === "left", home_end === "left" ? "right" : "left"];
  const question = format(say.endsQuestion, { team: teamName(names, "home"), arrow: arrow(left ? 3 : 1) });
  const answers = () => [other(say.decisions.swap_ends, () => setEnds(otherEnd)), button(say.answers.yes, () => setEnds(home_end))];
  return ["ends_guessed", "", () => asking(question, ...answers()), question];
}
