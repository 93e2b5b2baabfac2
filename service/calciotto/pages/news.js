// What follows from the carrier's square, the cards of this turn and the dice.

import { format } from "/pages/web/lib/catalogue.js";
import { button, el } from "/pages/web/lib/dom.js";
import { cardName, move, other, say, send, SIDES, squareName } from "./state.js";

const item = (words) => words && el("li", {}, words);

function restartView(restart, due) {
  const { way, taker, squares, free_moves } = restart;
  const title = format(say.restartFor, { way: say.restarts[way], side: say.sides[taker] });
  const placing = squares.length
    ? [
        format(say.takenFrom, { squares: squares.map(squareName).join(` ${say.or} `) }),
        format(say.freeMoves, { count: free_moves, first: say.sides[taker], second: say.sides[other(taker)] }),
      ]
    : [];
  const steps = [...placing, say.restartSteps[way]];
  return [el("h2", {}, due ? say.restartDue : say.ifBallOut), el("h3", { class: due && "due" }, title), el("ol", {}, steps.map(item))];
}

function sweepersView({ ball, here }) {
  const bonuses = SIDES.flatMap((side) => here.bonuses[side].map((bonus) => `${say.sides[side]} +${bonus}`));
  const words = format(here.half ? say.inSweepersZone : say.inNeitherHalf, { square: squareName(ball.square), side: say.sides[here.half] });
  return el("p", { class: "hint" }, words, bonuses.length > 0 && ` ${say.bonus}: ${bonuses.join(", ")}.`);
}

export function newsView(game) {
  if (game.restart) return restartView(game.restart, true);
  if (!game.here) return el("h3", {}, say.tapCarrier);
  const restart = game.here.restart ? restartView(game.here.restart, false) : [el("h2", {}, say.ifBallOut), el("h3", {}, say.tooFar)];
  return [restart, sweepersView(game)];
}

function rollView({ dice, allowance, restart }) {
  if (!dice || (restart && !allowance && restart.way !== "goalkeeper")) return el("p", { class: "hint" }, restart?.squares.length ? say.rollForRestart : say.notRolled);
  const die = (face) => el("span", { class: "die" }, face);
  const total = dice.first + dice.second;
  const faces = [die(dice.first), die(dice.second), allowance?.way !== "throw_in" && die(dice.plus ? "+" : "−")];
  const means = allowance && (allowance.way === "throw_in" ? say.throwFirst : allowance.passes_opponents ? say.plus : say.minus);
  return [
    el("div", { class: "row" }, faces, el("h3", {}, allowance ? format(say.points, { total, bonus: allowance.points - total, points: allowance.points }) : format(say.total, { total }))),
    means && el("p", {}, means),
  ];
}

function playedView({ side, card, effect }) {
  const title = el("strong", {}, `${say.sides[side]}: ${cardName(card)}. `);
  return el("p", { class: `played ${side}` }, title, effect ? say.cards[card[1]].effect : say.baseEffect);
}

export const diceView = (game) => [
  el(
    "div",
    { class: "row" },
    el("h2", {}, format(say.turn, { number: game.turn })),
    button(say.roll, () => send("/roll"), { class: "primary", "data-key": "roll" }),
    button(say.nextTurn, () => move({ type: "next_turn" }, { shown: null, doing: null }), { "data-key": "turn" }),
  ),
  el("div", { id: "roll", role: "status" }, rollView(game)),
  game.played.map(playedView),
];
