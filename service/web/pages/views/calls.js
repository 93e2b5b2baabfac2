// A list of calls, newest first.

import { button, el, icon, refill } from "../lib/dom.js";
import { live, onChange } from "../lib/live.js";
import { amount, callWords, clockText, say } from "../lib/words.js";

const MOST_ROWS = 150;
const NOTHING_TO_SEE = ["start", "card", "forfeit"];

// A goal's margin is that of the ball at the shot, not at the goal line.
const margin = (call) => `${call.kind.endsWith("goal") ? `${say.atTheShot} ` : ""}${call.margin < 0 ? "−" : ""}${amount(call)}`;

// With nothing to choose, it is a spectator's row, and gives only the outcome.
export function callRow(call, fate, onChoose) {
  const [what, check] = callWords(call, !onChoose);
  const notes = onChoose ? [check, call.rule, call.margin != null && margin(call), call.verdict === "close" && say.referred, say.callStatuses[fate]] : [];
  const parts = [
    el("time", {}, clockText(call.period === "opening" ? Math.max(call.t, 0) : call.played_s)),
    el("span", {}, el("span", { class: "text" }, what), el("small", {}, notes.filter(Boolean).join(" · "))),
  ];
  const playable = onChoose && !NOTHING_TO_SEE.includes(call.kind);
  const content = playable ? button([...parts, icon("replay")], () => onChoose(call)) : el("div", {}, parts);
  return el("li", { "data-kind": call.kind, "data-verdict": onChoose && call.verdict, "data-fate": fate }, content);
}

export function fateOf(call, match) {
  if (match.withdrawn.includes(call.number)) return "withdrawn";
  if (match.open.some(({ id, waiting }) => id === call.id && waiting)) return "waiting";
  return match.answered[call.id];
}

export function callsView(onChoose, wanted = () => true) {
  const list = el("ol", { id: "calls", class: "calls", "data-empty": say.noCallsYet });
  onChange(() => {
    const { match, calls } = live;
    if (!match) return;
    const waiting = match.open.map((call) => [call.id, call.waiting]);
    refill(list, [match.id, calls.length, match.withdrawn, match.answered, waiting], () =>
      calls
        .map((call) => [call, fateOf(call, match)])
        .filter((each) => wanted(...each))
        .slice(-MOST_ROWS)
        .reverse()
        .map(([call, fate]) => callRow(call, fate, onChoose)),
    );
  });
  return el("section", { id: "log" }, el("h2", {}, say.calls), list);
}
