// Sends the user's actions to the server, and shows a toast when one is refused or slow.

import { Declined, fetchApi, tapId } from "./api.js";
import { format } from "./catalogue.js";
import { button, el, fill } from "./dom.js";
import { live, redraw } from "./live.js";
import { askFirst } from "./question.js";
import { callText, clockText, language, messages, table, teamName, today } from "./text.js";

const DEBOUNCE_MS = 700;
const TOAST_MS = 4000;
const SLOW_MS = 800; // after this time without an answer, a toast says that it is being sent

export const toastView = el("p", { id: "toast", role: "status", hidden: true });
const pending = new Set();
let timer = 0;

function hideToast() {
  clearTimeout(timer);
  toastView.hidden = true;
}

// A touch elsewhere hides a toast that has a button, so that it is not pressed by mistake on the next screen.
document.addEventListener("pointerdown", ({ target }) => toastView.querySelector("button") && !toastView.contains(target) && hideToast());

// `action` adds a button, as [label, function].
export function toast(text, bad = false, action = null) {
  hideToast();
  fill(toastView, el("span", {}, text), action && button(action[0], () => [hideToast(), action[1]()]));
  Object.assign(toastView, { hidden: false, className: bad ? "bad" : "" });
  timer = setTimeout(hideToast, bad || action ? 2 * TOAST_MS : TOAST_MS);
}

export const errorText = (declined) => declined.words?.[language] ?? messages.noAnswer;

export const timeText = ({ period, played_s }) =>
  [messages.periods[period], !["shoot_out", "warm_up"].includes(period) && Number.isFinite(played_s) && clockText(played_s)].filter(Boolean).join(" ");

// Sends a request. If the server asks first, the user is asked, and it is sent again. Returns null if the user declines.
async function fetchConfirmed(method, path, body, timeoutMs) {
  const slow = method !== "GET" && !timeoutMs && setTimeout(() => [toast(messages.sending), clearTimeout(timer)], SLOW_MS);
  const outcome = await fetchApi(method, path, body, timeoutMs).catch((error) => error);
  clearTimeout(slow);
  if (toastView.textContent === messages.sending) hideToast();
  if (!(outcome instanceof Error)) return outcome;
  if (!outcome.confirm) throw outcome;
  const fate = ({ moved_to }) => (moved_to ? format(messages.wouldMove, { period: messages.periods[moved_to] }) : messages.wouldBeCancelled);
  const voided = (outcome.voids ?? []).map((each) => `${timeText(each)} · ${each.words?.[language] ?? decisionText(each.decision)}: ${fate(each)}`);
  const agreed = await askFirst(errorText(outcome), messages.goAhead, voided);
  return agreed ? fetchConfirmed(method, path, { ...body, confirm: outcome.confirm }, timeoutMs) : null;
}

// Returns the server's answer. If there is none, or a refusal, it shows the reason and returns null.
// A change that is asked for again while it waits for its answer is sent once.
export async function request(method, path, body, timeoutMs) {
  const key = method !== "GET" && JSON.stringify([method, path, { ...body, tap: null }]);
  if (pending.has(key)) return null;
  if (key) pending.add(key);
  try {
    const answer = await fetchConfirmed(method, path, body, timeoutMs);
    if (key && toastView.className === "bad") hideToast(); // the error has been put right
    return answer;
  } catch (error) {
    if (!(error instanceof Declined)) throw error;
    if (error.reason === "not_paired") table.referee = false;
    toast(errorText(error), true);
    redraw();
    return null;
  } finally {
    pending.delete(key);
  }
}

// Give `match` for a decision that names an entry, since the same index means another entry in the next match.
export async function decide(decision, match = live.match?.id) {
  if (!match || live.lost) return null;
  return request("POST", `/matches/${match}/decisions`, { ...decision, tap: tapId(), date: today(), interactive: true });
}

// Wraps an action so that a double tap runs it once. Otherwise a second tap on Stop would press Play, which replaces it.
// The wrapper's `busy` is true while it ignores taps, so that the button can show as disabled.
export function debounced(action) {
  async function run(...args) {
    if (run.busy) return;
    redraw((run.busy = true));
    try {
      await Promise.all([action(...args), new Promise((resolve) => setTimeout(resolve, DEBOUNCE_MS))]);
    } finally {
      redraw((run.busy = false));
    }
  }
  return Object.assign(run, { busy: false });
}

export function decisionText(decision) {
  if (decision.type === "correct") return `${messages.decisions.correct}: ${decisionText(decision.instead)}`;
  const team = decision.team ?? decision.first;
  const call = live.calls.findLast(({ id }) => id === decision.call);
  const clockSet = decision.type === "set_clock" ? clockText(decision.played_s) : null;
  const period = decision.type === "start_period" ? messages.periods[decision.period] : null;
  const what = messages.cards[decision.card] ?? period ?? messages.modes[decision.mode] ?? messages.scopes[decision.scope] ?? clockSet ?? decision.rule ?? (call && callText(call, true)[0]);
  const name = messages.restarts[decision.restart] ?? (decision.type === "book" ? messages.card : messages.decisions[decision.type]) ?? decision.type;
  return [name, what, team && teamName(live.match.names, team)].filter(Boolean).join(" · ");
}
