// The bar under the referee's thumb: the call that can be answered, and undo. Its buttons never move.

import { button, el, labelled, setText } from "../lib/dom.js";
import { live, onChange, redraw } from "../lib/live.js";
import { decide, steadied, tapWords, toast } from "../lib/taps.js";
import { callWords, say } from "../lib/words.js";

const ANSWERS = ["accept", "dismiss", "advantage"];
const SETTLE_MS = 400; // a thumb that was already on its way meant the call before, or what lay where the bar has appeared

// A goal can always be dismissed, but once play has gone on that is done from its replay, not by a stray tap.
function topmost(match) {
  const newest = live.calls.findLast(({ kind }) => kind !== "shootable");
  const stands = (call) => call.id === newest?.id && !match.answered[call.id] && !newest.by_hand;
  const recent = (call) => call.kind !== "goal" || !match.play || match.play.restart;
  return match.open.find((call) => call.waiting) ?? match.open.find((call) => stands(call) && recent(call));
}

const lastTap = (match) => match.taps.findLast((tap) => tap.type !== "undo" && tap.undone_by === null);

export function answersView(onReplay) {
  let [call, tap, settling] = [null, null, null];
  const answer = steadied((type) => decide({ type, call: call.id }));
  const undo = steadied(async () => {
    const words = tapWords(tap);
    const done = await decide({ type: "undo", entry: tap.index });
    if (done) toast(`${say.undone}: ${words}`, false, [say.redo, () => decide({ type: "undo", entry: done.index })]);
  });
  const [text, note] = [el("strong"), el("small")];
  const subject = button([text, note], () => onReplay(live.calls.find(({ number }) => number === call.number)), { id: "subject" });
  const buttons = ANSWERS.map((type) => button(labelled(type, say.decisions[type]), () => answer(type), { id: type }));
  const undoing = button(labelled("undo", say.decisions.undo), undo, { id: "undo" });
  const bar = el("section", { id: "answers" }, subject, buttons, undoing);

  onChange(() => {
    if (!live.match) return;
    const before = call;
    [call, tap] = [topmost(live.match), lastTap(live.match)];
    if (call && before?.id !== call.id) {
      clearTimeout(settling);
      settling = setTimeout(() => redraw((settling = null)), SETTLE_MS);
    }
    const others = live.match.open.filter(({ waiting }) => waiting).length - 1;
    Object.assign(bar.dataset, { call: call?.id ?? "", kind: call?.kind ?? "", verdict: call?.verdict ?? "", waiting: Boolean(call?.waiting) });
    const [what, check] = call ? callWords(call) : [say.nothingToDecide];
    setText(text, what);
    const state = call?.waiting ? say.callStatuses.waiting + (others > 0 ? ` (+${others})` : "") : say.applied;
    setText(note, call ? [check, call.rule, state].filter(Boolean).join(" · ") : tap ? `${say.lastDecision}: ${tapWords(tap)}` : "");
    subject.disabled = !call?.number;
    for (const each of buttons) each.disabled = !call?.answers.includes(each.id) || settling !== null || answer.busy;
    undoing.disabled = !tap || undo.busy;
  });
  return bar;
}
