// A player's hand. It lies face down until asked for, since both players share the screen.

import { format } from "/pages/web/lib/catalogue.js";
import { button, el } from "/pages/web/lib/dom.js";
import { beginCallUp, beginPlay, callUpView, playView } from "./plays.js";
import { cardName, change, move, say } from "./state.js";

export function handView(game, side, open, doing) {
  const hand = game.hands[side];
  const sweepers = game.sweepers[side].length;
  const counts = [format(say.cardCount, { count: hand.length }), sweepers && format(say.sweeperCount, { count: sweepers })];
  const heading = el(
    "div",
    { class: "row" },
    el("h3", {}, el("span", { class: `mark ${side}` }), " ", say.sides[side], el("small", {}, counts.filter(Boolean).join(" · "))),
    button(open ? say.hide : say.show, () => change({ shown: open ? null : side, doing: null }), { "data-key": side }),
  );
  if (!open) return heading;
  if (doing) return [heading, doing.card ? playView(game, side, doing) : callUpView(game, side, doing)];

  const card = (each) => button(cardName(each), () => beginPlay(each), { class: `card ${each[0]}` });
  function drawing(pack) {
    const counted = pack === "expansion" || game.base.length > 0;
    const words = [say.draw[pack], counted && el("small", {}, format(say.cardsLeft, { count: game.packs[pack] }))];
    return button(words, () => move({ type: "draw", side, pack }), { "data-key": pack });
  }
  return [
    heading,
    el("div", { class: "cards" }, hand.map(card)),
    !game.base.length && el("p", { class: "hint" }, say.realBase),
    el("div", { class: "actions" }, drawing("expansion"), drawing("base"), button(say.callUp, beginCallUp, { disabled: sweepers >= game.call_up.most })),
  ];
}
