// Notices that ask the referee to act: turn on sound, keep the screen on, confirm the ends. They are for `noticesView`.

import { debounced, decide } from "../lib/actions.js";
import { format } from "../lib/catalogue.js";
import { button, el } from "../lib/dom.js";
import { live, redraw } from "../lib/live.js";
import { prefs, savePrefs } from "../lib/prefs.js";
import { audible } from "../lib/sound.js";
import { messages, teamName, today } from "../lib/text.js";
import { testAlert } from "../panels/alerts.js";
import { arrow } from "./pitch.js";

let wasHidden = false;
document.addEventListener("visibilitychange", () => (wasHidden ||= document.hidden && Boolean(live.match?.clock_running)));

export const noticeContent = (text, ...buttons) => [el("span", {}, text), buttons];
const secondaryButton = (text, action) => button(text, action, { class: "lesser" });

// A page cannot tell that a device is muted, so once a day it asks. A second tap in the same place only chimes again.
export function soundNotice() {
  const chime = () => testAlert("chime");
  const heard = () => redraw(savePrefs({ heardOn: today() }));
  if (!audible()) return ["sound", "", () => noticeContent(messages.soundNotice, button(messages.turnOnSound, chime))];
  return prefs.heardOn !== today() && ["hear", "", () => noticeContent(messages.hearNotice, button(messages.heardIt, heard), secondaryButton(messages.playChime, chime))];
}

export const hiddenNotice = () => wasHidden && ["slept", "", () => noticeContent(messages.hiddenNotice, button(messages.close, () => redraw((wasHidden = false))))];

const setEnds = debounced((home) => decide({ type: "set_ends", home }));

export function endsNotice() {
  const { home_end, names } = live.match;
  const [left, otherEnd] = [home_end === "left", home_end === "left" ? "right" : "left"];
  const question = format(messages.endsQuestion, { team: teamName(names, "home"), arrow: arrow(left ? 3 : 1) });
  const answers = () => [secondaryButton(messages.decisions.swap_ends, () => setEnds(otherEnd)), button(messages.answers.yes, () => setEnds(home_end))];
  return ["ends_guessed", "", () => noticeContent(question, ...answers()), question];
}
