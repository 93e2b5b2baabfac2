// The forms for playing a card and for calling up a sweeper.

import { format } from "/pages/web/lib/catalogue.js";
import { button, choice, el, field } from "/pages/web/lib/dom.js";
import { cardName, messages, move, request, setState, state } from "./state.js";

const DONE = { shown: null, draft: null };

export const isCurledShot = (draft) => String(draft?.card) === "expansion,tiro_ad_effetto";
export const beginCallUp = () => setState({ draft: { chosen: [], circled: "" } });
const needs = ([pack, name]) => (pack === "expansion" ? state.game.needs[name] : []);
export const beginPlay = (card) => setState({ draft: { card, facts: needs(card), bend: null, shift: "left" } });

const updateDraft = (changes) => setState({ draft: { ...state.draft, ...changes } });
const toggled = (list, item) => (list.includes(item) ? list.filter((each) => each !== item) : [...list, item]);
const play = ({ card, facts, bend, shift }) => ({ type: "play", side: state.shown, card, facts, bend, shift });

// Asks the server for the curled shot's path, to draw it before the card is played.
export function previewShot(changes) {
  updateDraft({ ...changes, path: null });
  const asked = state.draft;
  if (asked.bend) request("/preview", play(asked), ({ played }) => state.draft === asked && updateDraft({ path: played.at(-1).effect.path }));
}

export function form(send, submitLabel, cancel, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    send();
  };
  const buttons = el("div", { class: "actions" }, cancel && button(messages.cancel, () => setState(cancel)), el("button", { class: "primary" }, submitLabel));
  return el("form", { onsubmit }, ...content, buttons);
}

export function playView(game, side, draft) {
  const [pack, name] = draft.card;
  function checkbox(fact) {
    const onchange = () => updateDraft({ facts: toggled(draft.facts, fact) });
    const box = el("input", { type: "checkbox", checked: draft.facts.includes(fact), onchange, "data-key": fact });
    return el("label", { class: "check" }, box, messages.circumstances[fact]);
  }
  return form(
    () => move(play(state.draft), DONE),
    messages.play,
    { draft: null },
    el("h3", {}, cardName(draft.card)),
    el("p", {}, pack === "expansion" ? messages.cards[name].effect : messages.baseEffect),
    el("div", {}, needs(draft.card).map(checkbox)),
    isCurledShot(draft) && [
      el("p", { class: "ask" }, game.here ? messages.tapBend : messages.tapCarrier),
      choice(messages.shift, messages.shifts, draft.shift, (shift) => previewShot({ shift })),
    ],
  );
}

export function callUpView(game, side, draft) {
  const hand = game.hands[side];
  function card(each, n) {
    const attributes = { class: `card ${each[0]}`, "aria-pressed": String(draft.chosen.includes(n)), "data-key": `card-${n}` };
    return button(cardName(each), () => updateDraft({ chosen: toggled(draft.chosen, n), circled: circled.value }), attributes);
  }
  const circled = el("input", { type: "number", min: 0, max: 99, required: true, value: draft.circled });
  return form(
    () => move({ type: "call_up", side, circled: Number(circled.value), discards: draft.chosen.map((n) => hand[n]) }, DONE),
    messages.bringOn,
    { draft: null },
    el("p", {}, format(messages.discard, { count: game.call_up.cost })),
    el("div", { class: "cards" }, hand.map(card)),
    field(messages.circled, circled),
  );
}
