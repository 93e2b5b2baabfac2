// The views that the desk's page and the big screen share: a table's card, a team match's block, and the notices.

import { format } from "/pages/web/lib/catalogue.js";
import { el, fillIfChanged, setText } from "/pages/web/lib/dom.js";
import { clockText, language, messages, opponent, teamName, TEAMS } from "/pages/web/lib/text.js";
import { periodText } from "/pages/web/views/score.js";
import { awaitsAction, deskMessages, difference, scoreText, stageText } from "./tie.js";
import { playedS, problems, running, tournament } from "./tournament.js";

function stateText(table) {
  if (table.by_hand) return deskMessages.byHand;
  if (!table.period || table.period === "opening") return "";
  if (table.suspended) return deskMessages.suspended;
  return table.awaits === "first_half" ? deskMessages.ready : periodText(table);
}

function sides(table) {
  const score = table.by_hand ?? table.score;
  const lost = (team) => (table.final || table.by_hand) && (score[team] - score[opponent(team)] || (table.shots ? table.shots[team] - table.shots[opponent(team)] : 0)) < 0;
  const extra = (team) => (table.shots ? `(${table.shots[team]})` : table.golden_goal === team && "+1");
  const line = (team) =>
    el("span", { class: `rival ${team} ${lost(team) ? "beaten" : ""}` }, el("bdi", {}, teamName((table.by_hand && table.waiting) || table, team)), extra(team) && el("small", {}, extra(team)), el("b", {}, score?.[team] ?? "–"));
  return TEAMS.map(line);
}

function latestEvent(table) {
  const { disputes, call, waiting } = table;
  if (disputes.length) return el("span", { class: "dispute" }, (disputes.length > 1 ? `${disputes.length} · ` : "") + (disputes[0].words[language] ?? disputes[0].words.en));
  if (waiting) return !table.by_hand && el("span", { class: "next" }, format(deskMessages.waitingFor, { names: `${waiting.home} – ${waiting.away}` }));
  return call && el("span", { "data-call": call.number }, call.words[language] ?? call.words.en);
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
    const timed = table.clock?.length_s && !table.over && !table.next_period && !table.by_hand;
    setText(clock, timed && table.online ? clockText(playedS(table)) : "");
    if (drawn === table) return;
    drawn = table;
    const [problem, grave] = problems(table)[0] ?? [];
    setText(state, stateText(table));
    clock.classList.toggle("stopped", !running(table));
    fillIfChanged(players, [table.home, table.away, table.score, table.shots, table.golden_goal, table.final, table.by_hand], () => sides(table));
    fillIfChanged(latest, [table.disputes, table.call, table.waiting], () => latestEvent(table));
    fillIfChanged(health, [problem], () => (problem ? deskMessages.problems[problem] : el("i", { role: "img", "aria-label": deskMessages.healthy }, "✓")));
    const marks = { health: problem ? (grave ? "grave" : "poor") : "good", online: table.online, disputed: table.disputes.length > 0 };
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

export function deskNoticesView() {
  const node = el("div", { id: "notices", role: "alert" });
  function draw() {
    const { lost, desk } = tournament;
    const texts = lost ? [messages.troubles.lost] : [deskMessages.notices[desk?.broker], desk?.saved === false && deskMessages.notices.not_saved].filter(Boolean);
    fillIfChanged(node, texts, () => texts.map((text) => el("div", { class: "notice grave" }, text)));
    document.body.classList.toggle("lost", lost);
  }
  return { node, draw };
}
