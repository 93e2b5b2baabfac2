// The referee's taps, and what is said when one is declined.

import { ask, Declined, tapId } from "./api.js";
import { button, el, fill } from "./dom.js";
import { live, redraw } from "./live.js";
import { callWords, clockText, language, say, table, teamName, today } from "./words.js";

const BOUNCE_MS = 700; // the same tap again within this is a slip of the thumb
const TOAST_MS = 4000;
const SLOW_MS = 800; // after this, a referee would wonder whether the tap was felt

export const toastView = el("p", { id: "toast", role: "status", hidden: true });
const unanswered = new Set();
let [timer, last] = [0, null];

function hideToast() {
  clearTimeout(timer);
  toastView.hidden = true;
}

// An offer must not lie in wait over the next screen.
document.addEventListener("pointerdown", ({ target }) => toastView.querySelector("button") && !toastView.contains(target) && hideToast());

// `offer` is the words and action of a button.
export function toast(text, bad = false, offer = null) {
  hideToast();
  fill(toastView, el("span", {}, text), offer && button(offer[0], () => [hideToast(), offer[1]()]));
  Object.assign(toastView, { hidden: false, className: bad ? "bad" : "" });
  timer = setTimeout(hideToast, bad || offer ? 2 * TOAST_MS : TOAST_MS);
}

export const whyNot = (declined) => declined.words?.[language] ?? say.noAnswer;

// Gives the answer, or null once the referee has been told why not.
export async function request(...details) {
  try {
    return await ask(...details);
  } catch (error) {
    if (!(error instanceof Declined)) throw error;
    if (error.reason === "not_paired") table.referee = false;
    toast(whyNot(error), true);
    redraw();
    return null;
  }
}

export async function decide(decision) {
  const key = JSON.stringify(decision);
  const bounced = last?.key === key && performance.now() - last.at < BOUNCE_MS;
  if (unanswered.has(key) || bounced || !live.match) return null;
  unanswered.add(key);
  const slow = setTimeout(() => [toast(say.sending), clearTimeout(timer)], SLOW_MS);
  const answer = await request("POST", `/matches/${live.match.id}/decisions`, { ...decision, tap: tapId(), date: today() });
  clearTimeout(slow);
  unanswered.delete(key);
  if (toastView.textContent === say.sending) hideToast();
  last = answer && { key, at: performance.now() };
  return answer;
}

// For a button whose meaning changes once it has worked, as Stop becomes Play: a bounce must not press the new one.
// Its `busy` is for the button to show, so that no tap is ignored unseen.
export function steadied(action) {
  async function steady(...details) {
    if (steady.busy) return;
    redraw((steady.busy = true));
    try {
      await Promise.all([action(...details), new Promise((resolve) => setTimeout(resolve, BOUNCE_MS))]);
    } finally {
      redraw((steady.busy = false));
    }
  }
  return Object.assign(steady, { busy: false });
}

export function tapWords(tap) {
  const team = tap.team ?? tap.first;
  const call = live.calls.findLast(({ id }) => id === tap.call);
  const clockSet = "played_s" in tap ? clockText(tap.played_s) : null;
  const what = say.restarts[tap.restart] ?? say.cards[tap.card] ?? say.periods[tap.period] ?? say.modes[tap.mode] ?? say.scopes[tap.scope] ?? clockSet ?? tap.rule ?? (call && callWords(call, true)[0]);
  return [say.decisions[tap.type] ?? tap.type, what, team && teamName(live.match.names, team)].filter(Boolean).join(" · ");
}
