// Putting a play or a call-up together, before it is sent.

import { format } from "/pages/web/lib/catalogue.js";
import { button, choice, el, field } from "/pages/web/lib/dom.js";
import { cardName, change, move, request, say, state } from "./state.js";

const DONE = { shown: null, doing: null };

export const curling = (doing) => String(doing?.card) === "expansion,tiro_ad_effetto";
export const beginCallUp = () => change({ doing: { chosen: [], circled: "" } });
const needs = ([pack, name]) => (pack === "expansion" ? state.game.needs[name] : []);
export const beginPlay = (card) => change({ doing: { card, facts: needs(card), bend: null, shift: "left" } });

const amend = (changes) => change({ doing: { ...state.doing, ...changes } });
const toggled = (list, item) => (list.includes(item) ? list.filter((each) => each !== item) : [...list, item]);
const play = ({ card, facts, bend, shift }) => ({ type: "play", side: state.shown, card, facts, bend, shift });

// Asks what the curled shot would do, to draw it before the card is spent.
export function aim(changes) {
  amend({ ...changes, path: null });
  const asked = state.doing;
  if (asked.bend) request("/preview", play(asked), ({ played }) => state.doing === asked && amend({ path: played.at(-1).effect.path }));
}

export function form(send, verb, cancel, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    send();
  };
  const keys = el("div", { class: "actions" }, cancel && button(say.cancel, () => change(cancel)), el("button", { class: "primary" }, verb));
  return el("form", { onsubmit }, ...content, keys);
}

export function playView(game, side, doing) {
  const [pack, name] = doing.card;
  function vouch(fact) {
    const onchange = () => amend({ facts: toggled(doing.facts, fact) });
    const box = el("input", { type: "checkbox", checked: doing.facts.includes(fact), onchange, "data-key": fact });
    return el("label", { class: "check" }, box, say.circumstances[fact]);
  }
  return form(
    () => move(play(state.doing), DONE),
    say.play,
    { doing: null },
    el("h3", {}, cardName(doing.card)),
    el("p", {}, pack === "expansion" ? say.cards[name].effect : say.baseEffect),
    el("div", {}, needs(doing.card).map(vouch)),
    curling(doing) && [
      el("p", { class: "ask" }, game.here ? say.tapBend : say.tapCarrier),
      choice(say.shift, say.shifts, doing.shift, (shift) => aim({ shift })),
    ],
  );
}

export function callUpView(game, side, doing) {
  const hand = game.hands[side];
  function card(each, n) {
    const attributes = { class: `card ${each[0]}`, "aria-pressed": String(doing.chosen.includes(n)), "data-key": `card-${n}` };
    return button(cardName(each), () => amend({ chosen: toggled(doing.chosen, n), circled: circled.value }), attributes);
  }
  const circled = el("input", { type: "number", min: 0, max: 99, required: true, value: doing.circled });
  return form(
    () => move({ type: "call_up", side, circled: Number(circled.value), discards: doing.chosen.map((n) => hand[n]) }, DONE),
    say.bringOn,
    { doing: null },
    el("p", {}, format(say.discard, { count: game.call_up.cost })),
    el("div", { class: "cards" }, hand.map(card)),
    field(say.circled, circled),
  );
}
