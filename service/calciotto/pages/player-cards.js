// A player's hand of cards. It is face down until asked for, since both players share the screen.

import { format } from "/pages/web/lib/catalogue.js";
import { button, el } from "/pages/web/lib/dom.js";
import { beginCallUp, beginPlay, callUpView, playView } from "./card-forms.js";
import { cardName, messages, move, setState } from "./state.js";

export function handView(game, side, open, draft) {
  const hand = game.hands[side];
  const sweepers = game.sweepers[side].length;
  const counts = [format(messages.cardCount, { count: hand.length }), sweepers && format(messages.sweeperCount, { count: sweepers })];
  const heading = el(
    "div",
    { class: "row" },
    el("h3", {}, el("span", { class: `mark ${side}` }), " ", messages.sides[side], el("small", {}, counts.filter(Boolean).join(" · "))),
    button(open ? messages.hide : messages.show, () => setState({ shown: open ? null : side, draft: null }), { "data-key": side }),
  );
  if (!open) return heading;
  if (draft) return [heading, draft.card ? playView(game, side, draft) : callUpView(game, side, draft)];

  const card = (each) => button(cardName(each), () => beginPlay(each), { class: `card ${each[0]}` });
  function drawButton(pack) {
    const counted = pack === "expansion" || game.base.length > 0;
    const label = [messages.draw[pack], counted && el("small", {}, format(messages.cardsLeft, { count: game.packs[pack] }))];
    return button(label, () => move({ type: "draw", side, pack }), { "data-key": pack });
  }
  return [
    heading,
    el("div", { class: "cards" }, hand.map(card)),
    !game.base.length && el("p", { class: "hint" }, messages.realBase),
    el("div", { class: "actions" }, drawButton("expansion"), drawButton("base"), button(messages.callUp, beginCallUp, { disabled: sweepers >= game.call_up.most })),
  ];
}
