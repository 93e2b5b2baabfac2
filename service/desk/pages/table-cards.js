// The views that the desk's page and the big screen share: a table's card, a team match's block, and the notices.

import { format } from "/pages/web/lib/catalogue.js";
import { el, fillIfChanged, setText } from "/pages/web/lib/dom.js";
import { clockText, language, messages, opponent, teamName, TEAMS } from "/pages/web/lib/text.js";
import { periodText } from "/pages/web/views/score.js";
import { awaitsAction, deskMessages, difference, scoreText, stageText } from "./tie.js";
import { playedS, problems, running, tables, tournament } from "./tournament.js";

// Whether the card shows the pairing's result, and not the match that is on the table.
const showsPairing = (table) => Boolean(table.result && (table.by_hand || table.own_match || table.link !== "joined"));

function stateText(table, forSpectators) {
  const shown = showsPairing(table) ? table.result : table;
  if (shown.final && shown.winner && !table.tie && shown.score.home === shown.score.away) return messages.periods.shoot_out;
  if (table.by_hand && !forSpectators) return deskMessages.byHand;
  if (forSpectators && table.referee && !table.result.score) return format(deskMessages.refereeIs, { name: table.referee });
  if (showsPairing(table)) return shown.final ? messages.fullTime : table.own_match ? messages.unfinished : "";
  if (!table.period || table.period === "opening") return "";
  if (table.suspended) return deskMessages.suspended;
  return table.awaits === "first_half" ? deskMessages.ready : periodText(table);
}

// Returns the names and figures that the card shows.
function scoreline(table) {
  const { home, away, score, shots, golden_goal, final } = showsPairing(table) ? table.result : table;
  const paired = table.result && (showsPairing(table) || !table.waiting) ? table.result : null;
  const winner = !final ? null : paired ? paired.winner : TEAMS.find((team) => (score[team] - score[opponent(team)] || (shots ? shots[team] - shots[opponent(team)] : 0)) > 0);
  return { home: paired?.home ?? home, away: paired?.away ?? away, score, shots, golden_goal, winner };
}

function sides(line) {
  const { score, shots, golden_goal, winner } = line;
  const extra = (team) => [shots && `(${shots[team]})`, winner === team && score.home === score.away && deskMessages.won, golden_goal === team && "+1"].filter(Boolean).join(" ");
  const side = (team) => el("span", { class: `rival ${team} ${winner === opponent(team) ? "beaten" : ""}` }, el("bdi", {}, teamName(line, team)), extra(team) && el("small", {}, extra(team)), el("b", {}, score?.[team] ?? "–"));
  return TEAMS.map(side);
}

function latestEvent(table) {
  const { disputes, call, waiting, referee } = table;
  if (table.link !== "joined") return referee && el("span", {}, format(deskMessages.refereeIs, { name: referee }));
  if (disputes.length) return el("span", { class: "dispute" }, (disputes.length > 1 ? `${disputes.length} · ` : "") + (disputes[0].words[language] ?? disputes[0].words.en));
  if (table.own_match) return el("span", { class: "next" }, format(deskMessages.ownMatch, { names: TEAMS.map((team) => teamName(table, team)).join(" – ") }));
  if (waiting) return !table.by_hand && el("span", { class: "next" }, format(deskMessages.waitingFor, { names: `${waiting.home} – ${waiting.away}` }));
  return call ? el("span", { "data-call": call.number }, call.words[language] ?? call.words.en) : referee && el("span", {}, format(deskMessages.refereeIs, { name: referee }));
}

// Without `onOpen` it is for spectators, who are shown neither calls nor health.
export function tableCard(number, onOpen) {
  const [state, clock, players, latest, health] = ["state", "time", "players", "latest", "health"].map((name) => el("span", { class: name }));
  const head = el("span", { class: "head" }, el("strong", {}, format(messages.table, { number })), state, clock);
  const own = onOpen ? { type: "button", onclick: () => onOpen(number) } : {};
  const node = el(onOpen ? "button" : "div", { class: "table", "data-table": number, ...own }, head, players, onOpen && el("span", { class: "foot" }, latest, health));
  let drawn;

  function draw() {
    const table = tournament.tables.get(number);
    const timed = table.clock?.length_s && !table.over && !table.next_period && !showsPairing(table);
    setText(clock, timed && table.online ? clockText(playedS(table)) : "");
    if (drawn === table) return;
    drawn = table;
    const [problem, grave] = problems(table)[0] ?? [];
    setText(state, stateText(table, !onOpen));
    clock.classList.toggle("stopped", !running(table));
    fillIfChanged(players, scoreline(table), () => sides(scoreline(table)));
    fillIfChanged(latest, [table.disputes, table.call, table.waiting, table.link, table.referee, table.by_hand, table.own_match && [table.home, table.away]], () => latestEvent(table));
    fillIfChanged(health, [problem, table.link], () => deskMessages.links[table.link] ?? deskMessages.problems[problem] ?? el("i", { role: "img", "aria-label": deskMessages.healthy }, "✓"));
    const marks = { health: problem ? (grave ? "grave" : "poor") : "good", online: table.online || showsPairing(table), disputed: table.link === "joined" && table.disputes.length > 0 };
    for (const [name, value] of Object.entries(marks)) if (node.dataset[name] !== String(value)) node.dataset[name] = value;
  }
  return { node, draw };
}

export function tieBlock(id, cards, actions = () => []) {
  const head = el("header");
  const node = el("section", { class: "tie", "data-tie": id }, head, el("div", { class: "tables" }, cards.map((each) => each.node)));
  const team = (tie, side) => el("span", { class: `team ${side}` }, el("bdi", {}, tie.teams[side]), el("small", { title: deskMessages.goalDifference }, `${deskMessages.abbreviations.difference} ${difference(tie, side)}`));
  let drawn;

  function draw() {
    for (const each of cards) each.draw();
    const tie = tournament.ties.get(id);
    if (drawn === tie) return;
    drawn = tie;
    fillIfChanged(head, tie, () => [
      el("h3", {}, team(tie, "home"), el("b", {}, scoreText(tie.games)), team(tie, "away")),
      el("p", { class: `stage ${awaitsAction(tie) ? "needs" : tie.stage}` }, stageText(tie)),
      el("div", { class: "actions" }, actions(tie)),
    ]);
  }
  return { node, draw };
}

// `more()` returns further notices, each as [text, key]. Without it, the view is for spectators, who are told only that
// the scores are out of date.
export function deskNoticesView(more) {
  const node = el("div", { id: "notices", role: "alert" });
  function notices({ lost, desk }) {
    if (lost || !desk) return lost ? [[messages.troubles.lost]] : [];
    if (!more) return desk.broker !== "up" && tables().some(({ link }) => link === "joined") ? [[deskMessages.notices.out_of_date]] : [];
    return [...[deskMessages.notices[desk.broker], !desk.saved && deskMessages.notices.not_saved].filter(Boolean).map((text) => [text]), ...more()];
  }
  function draw() {
    const shown = notices(tournament);
    fillIfChanged(node, shown.map(([text]) => text), () => shown.map(([text, key]) => el("div", { class: "notice grave" }, el("span", {}, text), key?.())));
    document.body.classList.toggle("lost", tournament.lost);
  }
  return { node, draw };
}
