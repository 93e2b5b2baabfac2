// What a tablet shows once its table has joined a desk: the team match, and the pairing that waits.

import { format } from "/pages/web/lib/catalogue.js";
import { button, el, refill } from "/pages/web/lib/dom.js";
import { live, onChange } from "/pages/web/lib/live.js";
import { decide, request, steadied, toast } from "/pages/web/lib/taps.js";
import { say } from "/pages/web/lib/words.js";
import { close, group, hint, keys, open } from "/pages/web/panels/panel.js";
import { level, signal } from "/pages/web/views/alerts.js";
import { mark } from "/pages/web/views/score.js";
import { canRule, difference, needsPeople, scoreText, stageWords, verdictKeys, words } from "./tie.js";

const online = () => live.desk?.link === "online";

// While the team match goes on, this table's full time is not the end.
export const teamPlaysOn = () => Boolean(live.desk?.tie && live.desk.tie.stage !== "over");

// Each is this table's own decision, so it never waits for the desk. The desk sees it, and signals the others.
function nextSteps({ stage, paused }) {
  const { play, clock_running, period } = live.match;
  if (stage === "sudden_death_due") return [words.startOnAllFour, { type: "start_period", period: "sudden_death" }];
  if (stage === "shoot_out_due") return [words.shootOutHere, { type: "start_period", period: "shoot_out" }];
  if (!play || period === "opening" || !["halves", "sudden_death"].includes(stage)) return null;
  return paused && !clock_running ? [words.resumeAll, { type: "play" }] : [words.pauseAll, { type: "stop", suspend: true }];
}

// With no desk the referees work out for themselves whether the teams are level, and each starts a table.
function stepAlone({ draw }) {
  const due = draw === "sudden_death" && live.match.over && live.match.period === "second_half";
  return due ? [words.startSuddenDeath, { type: "start_period", period: "sudden_death" }] : null;
}

const step = steadied(async (decision) => (await decide(decision)) && close());
const stepKey = (next, attributes) => next && button(next[0], () => step(next[1]), attributes);

function gameRow(table) {
  const note = table.undecided ? words.undecided : !table.online ? words.offline : table.full_time && live.desk.tie.stage === "halves" ? say.fullTime : "";
  return el(
    "li",
    { class: table.number === live.desk.number ? "ours" : "" },
    el("span", {}, format(say.table, { number: table.number }), el("small", {}, note)),
    el("bdi", {}, table.home),
    el("strong", {}, scoreText(table.score)),
    el("bdi", {}, table.away),
  );
}

function openTie() {
  open("tie", words.teamMatch, ({ watch }) => {
    const body = el("div", { id: "tie" });
    function build(tie) {
      const rule = async (verdict) => (await request("POST", "/desk/verdict", { tie: tie.id, ...verdict })) && close();
      const sum = (label, middle, home, away) => el("li", { class: "sum" }, el("span", {}, label), el("bdi", {}, home), el("strong", {}, middle), el("bdi", {}, away));
      const ruling = canRule(tie) && group(words.whoWasFirst, verdictKeys(tie, rule));
      return [
        el("p", { class: "stage" }, stageWords(tie)),
        tie.ordered_by && hint(words.orderedBy[tie.ordered_by]),
        tie.stage === "referred" && ruling,
        online() && nextSteps(tie) && keys(stepKey(nextSteps(tie), { class: "primary" })),
        el(
          "ol",
          {},
          sum(words.gamesWon, scoreText(tie.games), tie.teams.home, tie.teams.away),
          tie.tables.map(gameRow),
          sum(say.goals, scoreText(tie.goals), ...["home", "away"].map((team) => `${words.abbreviations.difference} ${difference(tie, team)}`)),
        ),
        tie.stage !== "referred" && ruling,
      ];
    }
    watch(() => (live.desk.tie ? refill(body, [live.desk, nextSteps(live.desk.tie)], () => build(live.desk.tie)) : close()));
    return body;
  });
}

// For `noticesView`.
export function deskNotices(paired) {
  const { tie, waiting } = live.desk ?? {};
  const notices = [];
  const add = (text, gravity, key, name) => notices.push([`desk ${text} ${name ?? ""}`, gravity, () => [el("span", {}, text), key?.()]]);
  if (waiting) {
    const take = paired(() => request("POST", "/desk/pairing"));
    add(format(words.nextPairing, { names: `${waiting.home} – ${waiting.away}` }), "", () => button(words.takePairing, take));
  }
  if (!tie || !live.match) return notices;
  const [next, alone] = [nextSteps(tie), stepAlone(tie)];
  if (tie.stage === "over") add(stageWords(tie), "good");
  else if (!online()) add(words.byVoice, "", () => alone && button(alone[0], paired(() => step(alone[1]))), alone?.[0]);
  else if (tie.stage === "referred") add(stageWords(tie), "", () => button(words.decide, paired(openTie)));
  else if (needsPeople(tie)) add(stageWords(tie), "", () => next && button(next[0], paired(() => step(next[1]))), next?.[0]);
  return notices;
}

// The desk's signals are logged as taps, which make no sound, yet the referee did not make them.
let heard;
function alertToSignal() {
  if (!live.desk) return;
  const [before, now] = [heard, live.desk.signal];
  heard = now?.id ?? before ?? null;
  if (before === undefined || heard === before) return;
  toast(words.signals[now.whistle]);
  signal("chime", level("time") !== "off");
}

export function withTeamMatch(scorebar, paired) {
  const [summary, action] = [button("", openTie, { id: "tie-summary", "aria-label": words.teamMatch }), el("span")];
  const strip = el("div", { id: "tie-strip", hidden: true }, summary, action);
  const team = (tie, side) => el("span", { class: `team ${side}` }, mark(side), el("bdi", {}, tie.teams[side]), el("small", {}, `${words.abbreviations.difference} ${difference(tie, side)}`));
  const game = ({ number, score, online }) =>
    el("span", { class: `game ${number === live.desk.number ? "ours" : ""} ${online ? "" : "away"}` }, el("small", {}, words.abbreviations.table + number), scoreText(score));
  onChange(() => {
    alertToSignal();
    const tie = live.match && live.desk?.tie;
    strip.hidden = !tie;
    if (!tie) return;
    strip.classList.toggle("stale", !online());
    const games = () => el("span", { class: "games" }, tie.tables.map(game));
    refill(summary, tie, () => [team(tie, "home"), el("strong", {}, scoreText(tie.games)), team(tie, "away"), games()]);
    const next = online() && !needsPeople(tie) && nextSteps(tie);
    refill(action, next, () => next && button(next[0], paired(() => step(next[1]))));
  });
  scorebar.append(strip);
  return scorebar;
}
