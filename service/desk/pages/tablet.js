// What a tablet shows once its table has joined a desk: the team match, and the pairing that waits.

import { debounced, decide, request, toast } from "/pages/web/lib/actions.js";
import { format } from "/pages/web/lib/catalogue.js";
import { button, el, fillIfChanged } from "/pages/web/lib/dom.js";
import { live, onChange } from "/pages/web/lib/live.js";
import { messages } from "/pages/web/lib/text.js";
import { buttonRow, close, group, hint, open } from "/pages/web/panels/panel.js";
import { alertLevel, playAlert } from "/pages/web/views/alerts.js";
import { teamMark } from "/pages/web/views/score.js";
import { awaitsAction, canRule, deskMessages, difference, scoreText, stageText, verdictButtons } from "./tie.js";

const online = () => live.desk?.link === "online";

// While the team match goes on, this table's full time is not the end.
export const teamPlaysOn = () => Boolean(live.desk?.tie && live.desk.tie.stage !== "over");

// Returns [label, decision] for the next step. The table decides it without waiting, and the desk then signals the others.
function nextSteps({ stage, paused }) {
  const { play, clock_running, period } = live.match;
  if (stage === "sudden_death_due") return [deskMessages.startOnAllFour, { type: "start_period", period: "sudden_death" }];
  if (stage === "shoot_out_due") return [deskMessages.shootOutHere, { type: "start_period", period: "shoot_out" }];
  if (!play || period === "opening" || !["halves", "sudden_death"].includes(stage)) return null;
  return paused && !clock_running ? [deskMessages.resumeAll, { type: "play" }] : [deskMessages.pauseAll, { type: "stop", suspend: true }];
}

// With no desk the referees work out for themselves whether the teams are level, and each starts a table.
function stepAlone({ draw }) {
  const due = draw === "sudden_death" && live.match.over && live.match.period === "second_half";
  return due ? [deskMessages.startSuddenDeath, { type: "start_period", period: "sudden_death" }] : null;
}

const step = debounced(async (decision) => (await decide(decision)) && close());
const stepButton = (next, attributes) => next && button(next[0], () => step(next[1]), attributes);

function gameRow(table) {
  const note = table.undecided ? deskMessages.undecided : !table.online ? deskMessages.offline : table.full_time && live.desk.tie.stage === "halves" ? messages.fullTime : "";
  return el(
    "li",
    { class: table.number === live.desk.number ? "ours" : "" },
    el("span", {}, format(messages.table, { number: table.number }), el("small", {}, note)),
    el("bdi", {}, table.home),
    el("strong", {}, scoreText(table.score)),
    el("bdi", {}, table.away),
  );
}

function openTie() {
  open("tie", deskMessages.teamMatch, ({ watch }) => {
    const body = el("div", { id: "tie" });
    function build(tie) {
      const rule = async (verdict) => (await request("POST", "/desk/verdict", { tie: tie.id, ...verdict })) && close();
      const sum = (label, middle, home, away) => el("li", { class: "sum" }, el("span", {}, label), el("bdi", {}, home), el("strong", {}, middle), el("bdi", {}, away));
      const ruling = canRule(tie) && group(deskMessages.whoWasFirst, verdictButtons(tie, rule));
      return [
        el("p", { class: "stage" }, stageText(tie)),
        tie.ordered_by && hint(deskMessages.orderedBy[tie.ordered_by]),
        tie.stage === "referred" && ruling,
        online() && nextSteps(tie) && buttonRow(stepButton(nextSteps(tie), { class: "primary" })),
        el(
          "ol",
          {},
          sum(deskMessages.gamesWon, scoreText(tie.games), tie.teams.home, tie.teams.away),
          tie.tables.map(gameRow),
          sum(messages.goals, scoreText(tie.goals), ...["home", "away"].map((team) => `${deskMessages.abbreviations.difference} ${difference(tie, team)}`)),
        ),
        tie.stage !== "referred" && ruling,
      ];
    }
    watch(() => (live.desk.tie ? fillIfChanged(body, [live.desk, nextSteps(live.desk.tie)], () => build(live.desk.tie)) : close()));
    return body;
  });
}

// For `noticesView`.
export function deskNotices(ifPaired) {
  const { tie, waiting } = live.desk ?? {};
  const notices = [];
  const add = (text, severity, buildButton, name) => notices.push([`desk ${text} ${name ?? ""}`, severity, () => [el("span", {}, text), buildButton?.()]]);
  if (waiting) {
    const take = ifPaired(() => request("POST", "/desk/pairing"));
    add(format(deskMessages.nextPairing, { names: `${waiting.home} – ${waiting.away}` }), "", () => button(deskMessages.takePairing, take));
  }
  if (!tie || !live.match) return notices;
  const [next, alone] = [nextSteps(tie), stepAlone(tie)];
  if (tie.stage === "over") add(stageText(tie), "good");
  else if (!online()) add(deskMessages.byVoice, "", () => alone && button(alone[0], ifPaired(() => step(alone[1]))), alone?.[0]);
  else if (tie.stage === "referred") add(stageText(tie), "", () => button(deskMessages.decide, ifPaired(openTie)));
  else if (awaitsAction(tie)) add(stageText(tie), "", () => next && button(next[0], ifPaired(() => step(next[1]))), next?.[0]);
  return notices;
}

// Alerts the referee to a signal from the desk. It is logged as a decision, which would otherwise make no sound.
let lastSignalId;
function alertToSignal() {
  if (!live.desk) return;
  const [before, now] = [lastSignalId, live.desk.signal];
  lastSignalId = now?.id ?? before ?? null;
  if (before === undefined || lastSignalId === before) return;
  toast(deskMessages.signals[now.whistle]);
  playAlert("chime", alertLevel("time") !== "off");
}

export function withTeamMatch(scorebar, ifPaired) {
  const [summary, action] = [button("", openTie, { id: "tie-summary", "aria-label": deskMessages.teamMatch }), el("span")];
  const strip = el("div", { id: "tie-strip", hidden: true }, summary, action);
  const team = (tie, side) => el("span", { class: `team ${side}` }, teamMark(side), el("bdi", {}, tie.teams[side]), el("small", {}, `${deskMessages.abbreviations.difference} ${difference(tie, side)}`));
  const game = ({ number, score, online }) =>
    el("span", { class: `game ${number === live.desk.number ? "ours" : ""} ${online ? "" : "away"}` }, el("small", {}, deskMessages.abbreviations.table + number), scoreText(score));
  onChange(() => {
    alertToSignal();
    const tie = live.match && live.desk?.tie;
    strip.hidden = !tie;
    if (!tie) return;
    strip.classList.toggle("stale", !online());
    const games = () => el("span", { class: "games" }, tie.tables.map(game));
    fillIfChanged(summary, tie, () => [team(tie, "home"), el("strong", {}, scoreText(tie.games)), team(tie, "away"), games()]);
    const next = online() && !awaitsAction(tie) && nextSteps(tie);
    fillIfChanged(action, next, () => next && button(next[0], ifPaired(() => step(next[1]))));
  });
  scorebar.append(strip);
  return scorebar;
}
