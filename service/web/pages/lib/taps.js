// The referee's taps, and what is said when one is declined.

import { ask, Declined, tapId } from "./api.js";
import { el } from "./dom.js";
import { live, redraw } from "./live.js";
import { language, say, table, teamName } from "./words.js";

const BOUNCE_MS = 700; // the same tap again within this is a slip of the thumb
const TOAST_MS = 4000;

export const toastView = el("p", { id: "toast", role: "status", hidden: true });
const recent = new Set();
let timer;

export function toast(text, bad = false) {
  Object.assign(toastView, { textContent: text, hidden: false, className: bad ? "bad" : "" });
  clearTimeout(timer);
  timer = setTimeout(() => (toastView.hidden = true), bad ? 2 * TOAST_MS : TOAST_MS);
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
  if (recent.has(key) || !live.match) return null;
  recent.add(key);
  const answer = await request("POST", `/matches/${live.match.id}/decisions`, { ...decision, tap: tapId() });
  if (answer) setTimeout(() => recent.delete(key), BOUNCE_MS);
  else recent.delete(key);
  return answer;
}

// For a button whose meaning changes once it has worked, as Stop becomes Play: a bounce must not press the new one.
export function steadied(action) {
  let busy = false;
  return async (...details) => {
    if (busy) return;
    busy = true;
    await Promise.all([action(...details), new Promise((resolve) => setTimeout(resolve, BOUNCE_MS))]);
    busy = false;
  };
}

export function tapWords(tap) {
  const team = tap.team ?? tap.first;
  const call = live.calls.findLast(({ id }) => id === tap.call);
  const what = say.restarts[tap.restart] ?? say.cards[tap.card] ?? say.periods[tap.period] ?? tap.rule ?? call?.words[language];
  return [say.taps[tap.type] ?? tap.type, what, team && teamName(live.match.names, team)].filter(Boolean).join(" · ");
}
