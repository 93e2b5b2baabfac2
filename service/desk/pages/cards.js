// The parts that the desk's page and the big screen share: a table's card, and the head of a team match.

import { format } from "/pages/web/lib/catalogue.js";
import { el, refill, setText } from "/pages/web/lib/dom.js";
import { clockText, language, other, say, teamName, TEAMS } from "/pages/web/lib/words.js";
import { periodWords } from "/pages/web/views/score.js";
import { hall, ills, playedS, running } from "./hall.js";
import { difference, needsPeople, scoreText, stageWords, words } from "./tie.js";

function stateWords(table) {
  if (table.by_hand) return words.byHand;
  if (!table.period || table.period === "opening") return "";
  if (table.suspended) return words.suspended;
  return table.awaits === "first_half" ? words.ready : periodWords(table);
}

function sides(table) {
  const score = table.by_hand ?? table.score;
  const lost = (team) => (table.final || table.by_hand) && (score[team] - score[other(team)] || (table.shots ? table.shots[team] - table.shots[other(team)] : 0)) < 0;
  const extra = (team) => (table.shots ? `(${table.shots[team]})` : table.golden_goal === team && "+1");
  const line = (team) =>
    el("span", { class: `rival ${team} ${lost(team) ? "beaten" : ""}` }, el("bdi", {}, teamName((table.by_hand && table.waiting) || table, team)), extra(team) && el("small", {}, extra(team)), el("b", {}, score?.[team] ?? "–"));
  return TEAMS.map(line);
}

function news(table) {
  const { disputes, call, waiting } = table;
  if (disputes.length) return el("span", { class: "dispute" }, (disputes.length > 1 ? `${disputes.length} · ` : "") + disputes[0].words[language]);
  if (waiting) return !table.by_hand && el("span", { class: "next" }, format(words.waitingFor, { names: `${waiting.home} – ${waiting.away}` }));
  return call && el("span", { "data-call": call.number }, call.words[language]);
}

// Without `onOpen` it is for spectators, who are shown neither calls nor health.
export function card(number, onOpen) {
  const [state, clock, players, latest, health] = ["state", "time", "players", "news", "health"].map((name) => el("span", { class: name }));
  const head = el("span", { class: "head" }, el("strong", {}, format(say.table, { number })), state, clock);
  const own = onOpen ? { type: "button", onclick: () => onOpen(number) } : {};
  const node = el(onOpen ? "button" : "div", { class: "table", "data-table": number, ...own }, head, players, onOpen && el("span", { class: "foot" }, latest, health));
  let drawn;

  function draw() {
    const table = hall.tables.get(number);
    const timed = table.clock?.length_s && !table.over && !table.next_period && !table.by_hand;
    setText(clock, timed && table.online ? clockText(playedS(table)) : "");
    if (drawn === table) return;
    drawn = table;
    const [ill, grave] = ills(table)[0] ?? [];
    setText(state, stateWords(table));
    clock.classList.toggle("stopped", !running(table));
    refill(players, [table.home, table.away, table.score, table.shots, table.golden_goal, table.final, table.by_hand], () => sides(table));
    refill(latest, [table.disputes, table.call, table.waiting], () => news(table));
    refill(health, [ill], () => (ill ? words.problems[ill] : el("i", { role: "img", "aria-label": words.healthy }, "✓")));
    const marks = { health: ill ? (grave ? "grave" : "poor") : "good", online: table.online, disputed: table.disputes.length > 0 };
    for (const [name, value] of Object.entries(marks)) if (node.dataset[name] !== String(value)) node.dataset[name] = value;
  }
  return { node, draw };
}

export function tieBlock(id, cards, actions = () => []) {
  const head = el("header");
  const node = el("section", { class: "tie", "data-tie": id }, head, el("div", { class: "tables" }, cards.map((each) => each.node)));
  const team = (tie, side) => el("span", { class: `team ${side}` }, el("bdi", {}, tie.teams[side]), el("small", { title: words.goalDifference }, `${words.abbreviations.difference} ${difference(tie, side)}`));
  let drawn;

  function draw() {
    for (const each of cards) each.draw();
    const tie = hall.ties.get(id);
    if (drawn === tie) return;
    drawn = tie;
    refill(head, tie, () => [
      el("h3", {}, team(tie, "home"), el("b", {}, scoreText(tie.games)), team(tie, "away")),
      el("p", { class: `stage ${needsPeople(tie) ? "needs" : tie.stage}` }, stageWords(tie)),
      el("div", { class: "actions" }, actions(tie)),
    ]);
  }
  return { node, draw };
}

export function hallNotices() {
  const node = el("div", { id: "notices", role: "alert" });
  function draw() {
    const { lost, desk } = hall;
    const texts = lost ? [say.troubles.lost] : [words.notices[desk?.broker], desk?.saved === false && words.notices.not_saved].filter(Boolean);
    refill(node, texts, () => texts.map((text) => el("div", { class: "notice grave" }, text)));
    document.body.classList.toggle("lost", lost);
  }
  return { node, draw };
}
