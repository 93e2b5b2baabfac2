// Shows the state of the turn: the restart for the carrier's square, the dice, and the cards played.

import { format } from "/pages/web/lib/catalogue.js";
import { button, el } from "/pages/web/lib/dom.js";
import { cardName, messages, move, opponent, send, SIDES, squareName } from "./state.js";

const item = (text) => text && el("li", {}, text);

function restartView(restart, due) {
  const { way, taker, squares, free_moves } = restart;
  const title = format(messages.restartFor, { way: messages.restarts[way], side: messages.sides[taker] });
  const placing = squares.length
    ? [
        format(messages.takenFrom, { squares: squares.map(squareName).join(` ${messages.or} `) }),
        format(messages.freeMoves, { count: free_moves, first: messages.sides[taker], second: messages.sides[opponent(taker)] }),
      ]
    : [];
  const steps = [...placing, messages.restartSteps[way]];
  return [el("h2", {}, due ? messages.restartDue : messages.ifBallOut), el("h3", { class: due && "due" }, title), el("ol", {}, steps.map(item))];
}

function sweepersView({ ball, here }) {
  const bonuses = SIDES.flatMap((side) => here.bonuses[side].map((bonus) => `${messages.sides[side]} +${bonus}`));
  const text = format(here.half ? messages.inSweepersZone : messages.inNeitherHalf, { square: squareName(ball.square), side: messages.sides[here.half] });
  return el("p", { class: "hint" }, text, bonuses.length > 0 && ` ${messages.bonus}: ${bonuses.join(", ")}.`);
}

export function statusView(game) {
  if (game.restart) return restartView(game.restart, true);
  if (!game.here) return el("h3", {}, messages.tapCarrier);
  const restart = game.here.restart ? restartView(game.here.restart, false) : [el("h2", {}, messages.ifBallOut), el("h3", {}, messages.tooFar)];
  return [restart, sweepersView(game)];
}

function rollView({ dice, allowance, restart }) {
  if (!dice || (restart && !allowance && restart.way !== "goalkeeper")) return el("p", { class: "hint" }, restart?.squares.length ? messages.rollForRestart : messages.notRolled);
  const die = (face) => el("span", { class: "die" }, face);
  const total = dice.first + dice.second;
  const faces = [die(dice.first), die(dice.second), allowance?.way !== "throw_in" && die(dice.plus ? "+" : "−")];
  const explanation = allowance && (allowance.way === "throw_in" ? messages.throwFirst : allowance.passes_opponents ? messages.plus : messages.minus);
  return [
    el("div", { class: "row" }, faces, el("h3", {}, allowance ? format(messages.points, { total, bonus: allowance.points - total, points: allowance.points }) : format(messages.total, { total }))),
    explanation && el("p", {}, explanation),
  ];
}

function playedView({ side, card, effect }) {
  const title = el("strong", {}, `${messages.sides[side]}: ${cardName(card)}. `);
  return el("p", { class: `played ${side}` }, title, effect ? messages.cards[card[1]].effect : messages.baseEffect);
}

export const diceView = (game) => [
  el(
    "div",
    { class: "row" },
    el("h2", {}, format(messages.turn, { number: game.turn })),
    button(messages.roll, () => send("/roll"), { class: "primary", "data-key": "roll" }),
    button(messages.nextTurn, () => move({ type: "next_turn" }, { shown: null, draft: null }), { "data-key": "turn" }),
  ),
  el("div", { id: "roll", role: "status" }, rollView(game)),
  game.played.map(playedView),
];
