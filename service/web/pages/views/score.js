// The teams, the score, the clock, and who has the ball.

import { format } from "../lib/catalogue.js";
import { el, fillIfChanged, setText } from "../lib/dom.js";
import { clock, live, onChange } from "../lib/live.js";
import { clockText, messages, opponent, teamName, TEAMS } from "../lib/text.js";

const FLICKS = 3; // in a row, by one figure (5.2.1)

// Home is round and away is square wherever they appear.
export const teamMark = (team) => el("i", { class: `mark ${team}` });

function possession(play) {
  const pips = Array.from({ length: FLICKS }, (_, n) => el("i", { class: n < play.flicks ? "pip used" : "pip" }));
  const label = play.restart ? messages.restarts[play.restart] : messages.ball;
  const count = el("span", { class: "flicks", role: "img", "aria-label": format(messages.flicks, { count: play.flicks }) }, pips);
  return el("span", { class: "possession" }, el("span", {}, label + (play.sure ? "" : "?")), !play.restart && count);
}

// A name is never cut, since its end is often the surname. The style sheet fits it on one line, or two of `--letters`.
function nameView(team, name) {
  const node = el("div", { class: "name" }, teamMark(team), el("bdi", {}, name));
  node.style.setProperty("--length", name.length);
  node.style.setProperty("--letters", Math.max(name.length / 1.7, ...name.split(/[ -]/).map((word) => word.length)));
  return node;
}

function side(match, team) {
  const theirs = (each) => each.team === team;
  const cards = match.cards.filter(theirs).filter(({ card }) => card !== "warning");
  const shots = match.shots.filter(theirs).map(({ scored }) => (scored === null ? "?" : scored ? "✓" : "✗"));
  return [
    nameView(team, teamName(match.names, team)),
    el(
      "div",
      { class: "under" },
      match.play?.attacker === team && possession(match.play),
      match.shooter === team && el("span", { class: "possession" }, messages.toShoot),
      match.for_a_team && match.golden_goal === team && el("span", { class: "winner" }, messages.goalForTheTeam),
      match.shoot_out_winner === team && el("span", { class: "winner" }, `${messages.winner} ${match.shoot_out[team]}–${match.shoot_out[opponent(team)]}`),
      shots.length > 0 && el("span", { class: "shots" }, shots.join("\u200a")),
      cards.map(({ card }) => el("i", { class: `card ${card}`, title: messages.cards[card] }, messages.cards[card][0])),
    ),
  ];
}

export function periodText(match) {
  if (match.over) return messages.fullTime;
  if (match.next_period === "second_half") return messages.halfTime;
  if (match.next_period && match.period !== "warm_up") return messages.interval;
  return messages.periods[match.period];
}

export function scoreView() {
  const sides = Object.fromEntries(TEAMS.map((team) => [team, el("div", { class: `side ${team}` })]));
  const [where, period, score, time, note] = ["where", "period", "score", "clock", "clock-note"].map((id) => el("div", { id }));
  onChange(() => {
    const { match, status } = live;
    if (!match || !status) return;
    const { playedS, countdown } = clock();
    const timed = match.length_s !== null;
    const stopped = timed && match.play && !match.clock_running;
    for (const team of TEAMS) fillIfChanged(sides[team], match, () => side(match, team));
    setText(where, format(messages.table, { number: match.table }));
    setText(period, periodText(match));
    setText(score, `${match.score.home}–${match.score.away}`);
    setText(time, countdown ? String(Math.ceil(countdown.leftS)) : timed ? clockText(playedS) : "–:––");
    const usual = timed ? format(messages.ofLength, { length: clockText(match.length_s) }) : "";
    setText(note, countdown ? messages.countdowns[countdown.of] : stopped ? messages.stopped : usual);
    time.classList.toggle("stopped", Boolean(stopped || countdown));
  });
  const [place, timing] = [el("div", { class: "place" }, where, period), el("div", { class: "timing" }, time, note)];
  return el("header", { id: "scorebar" }, place, sides.home, score, sides.away, timing);
}
