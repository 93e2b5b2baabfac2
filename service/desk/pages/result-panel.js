// The panel for one result: entering or correcting it, its names and draw rule, deleting it, and its history.

import { request, toast } from "/pages/web/lib/actions.js";
import { format } from "/pages/web/lib/catalogue.js";
import { button, choice, el, field, fill, fillIfChanged } from "/pages/web/lib/dom.js";
import { language, messages, opponent, teamName, TEAMS } from "/pages/web/lib/text.js";
import { buttonRow, close, form, group, hint, open, submit } from "/pages/web/panels/panel.js";
import { problemArea } from "./problem-area.js";
import { disagreementText, extraTimeText, lineText, placeText, teamsText } from "./result-text.js";
import { isOrganiser } from "./sign-in.js";
import { deskMessages } from "./tie.js";

const CONSEQUENCES = ["changes_team_winner", "draws_team_match", "reopens_team_match", "changes_knock_out", "later_round_stands"];

// Returns a problem area, and `correct`, which sends a correction and asks first if it would change something else.
function corrector(id, done) {
  const problem = problemArea();
  async function correct(method, path, body, ask = true) {
    const anyway = () => button(deskMessages.changeAnyway, () => correct(method, path, body, false));
    if (!(await problem.attempt(method, `/pairings/${id}${path}?ask_first=${ask}`, body, Object.fromEntries(CONSEQUENCES.map((reason) => [reason, anyway]))))) return;
    done();
    toast(messages.saved);
  }
  return [problem.node, correct];
}

const numberInput = (value, name, required) => el("input", { type: "number", inputmode: "numeric", min: 0, max: 99, required, value, name });
const figures = (inputs) => ({ home: inputs[0].valueAsNumber, away: inputs[1].valueAsNumber });

function scoreForm({ id, sheet, begun, draw, knock_out, in_competition }, done) {
  const [problem, correct] = corrector(id, done);
  const names = Object.fromEntries(TEAMS.map((team) => [team, teamName(sheet, team)]));
  const [goals, shots] = [TEAMS.map((team) => numberInput(begun && sheet.score[team], team, true)), TEAMS.map((team) => numberInput(sheet.shoot_out?.[team], `${team}_shots`))];
  const said = { golden_goal: sheet.golden_goal ?? "", winner: sheet.shoot_out_winner ?? "", ending: sheet.forfeited_by ? "forfeit" : sheet.golden_goal ? "sudden_death" : "halves" };
  const pick = (key, label, options) => group(label, choice(label, options, said[key], (value) => [drawMore((said[key] = value)), fill(problem)]));
  const margin = () => goals[0].valueAsNumber - goals[1].valueAsNumber;
  const goesOn = sheet.teams ? draw !== "stands" || sheet.golden_goal || sheet.shoot_out_winner : null;
  const shootOut = () => (sheet.teams ? goesOn : margin() === 0 && (knock_out || !in_competition));

  // Only the questions that the typed score leaves open are asked.
  const more = el("div", { class: "group" });
  function drawMore() {
    const endings = Object.entries(deskMessages.endings).filter(([ending]) => ending !== "sudden_death" || (!sheet.teams && Math.abs(margin()) === 1));
    if (margin() && !endings.some(([ending]) => ending === said.ending)) said.ending = "halves";
    fillIfChanged(more, [Boolean(margin()), endings, shootOut(), Boolean(said.winner)], () => [
      Boolean(margin()) && pick("ending", deskMessages.ending, Object.fromEntries(endings)),
      goesOn && pick("golden_goal", deskMessages.goldenGoalHere, { "": messages.none, ...names }),
      shootOut() && pick("winner", deskMessages.shootOutWinner, { ...(knock_out ? {} : { "": messages.none }), ...(sheet.teams ?? names) }),
      shootOut() && said.winner && el("div", { class: "row" }, TEAMS.map((team, n) => field(format(deskMessages.shotsOf, { name: sheet.teams?.[team] ?? names[team] }), shots[n]))),
    ]);
  }
  function save() {
    const ahead = margin() > 0 ? "home" : margin() < 0 ? "away" : null;
    const winner = (shootOut() && said.winner) || null;
    const golden_goal = sheet.teams ? said.golden_goal || null : said.ending === "sudden_death" ? ahead : null;
    const forfeited_by = ahead && said.ending === "forfeit" ? opponent(ahead) : null;
    return correct("PUT", "/score", { ...figures(goals), golden_goal, forfeited_by, shoot_out_winner: winner, shots: winner && shots.every(({ value }) => value) ? figures(shots) : null });
  }
  for (const input of goals) input.addEventListener("input", drawMore);
  drawMore();
  const takeBack = () => correct("DELETE", "/score");
  const answers = () => [button(deskMessages.useTables, takeBack), button(deskMessages.keepMine, save)];
  return form(
    save,
    sheet.table_result && el("div", { class: "problem" }, el("div", { class: "notice" }, el("span", {}, disagreementText(sheet)), answers())),
    el("div", { class: "row goals" }, TEAMS.map((team, n) => field(names[team], goals[n]))),
    sheet.teams && hint(deskMessages.halvesHint),
    more,
    problem,
    el("div", { class: "row" }, submit(deskMessages.saveResult), sheet.by_hand && !sheet.table_result && button(deskMessages.takeBack, takeBack)),
    sheet.refereed && !sheet.by_hand && hint(deskMessages.enterHint),
  );
}

function namesForm({ id, sheet, in_competition }, done) {
  const [problem, correct] = corrector(id, done);
  const text = (name, label, value) => field(label, el("input", { name, value, required: true, maxlength: 60, autocomplete: "off" }));
  const teams = sheet.teams && el("div", { class: "row" }, text("home_team", deskMessages.homeTeam, sheet.teams.home), text("away_team", deskMessages.awayTeam, sheet.teams.away));
  const players = el("div", { class: "row" }, TEAMS.map((team) => text(team, messages.teams[team], sheet[team])), el("button", {}, deskMessages.saveNames));
  const node = form(() => correct("PUT", "/names", Object.fromEntries(new FormData(node))), teams, players, sheet.teams ? hint(deskMessages.swapHint) : in_competition && hint(deskMessages.namesHint), problem);
  return group(deskMessages.names, node);
}

function drawForm(id, options, draw, done) {
  const [problem, correct] = corrector(id, done);
  return [choice(messages.afterADraw, options, draw, (chosen) => correct("PUT", "/draw", { draw: chosen })), problem];
}

export const openDrawRule = (tie) => open("tie", messages.afterADraw, () => [el("p", {}, teamsText(tie.teams)), drawForm(tie.tables[0].pairing, deskMessages.teamDraws, tie.draw, close)]);

function drawRules({ sheet, knock_out, in_competition }) {
  const draws = sheet.teams ? deskMessages.teamDraws : messages.draws;
  const { stands, ...decisive } = draws;
  return (sheet.final && !sheet.teams) || !sheet.pairing || (in_competition && !knock_out) ? null : knock_out ? decisive : draws;
}

function deletion({ id, sheet, deleted, in_competition }, done) {
  const [problem, correct] = corrector(id, done);
  const key = deleted ? button(deskMessages.restore, () => correct("POST", "/restore")) : button(sheet.teams ? deskMessages.deleteTeamMatch : deskMessages.deleteResult, () => correct("DELETE", ""), { class: "danger" });
  return group(null, buttonRow(key), !deleted && hint(in_competition ? deskMessages.deleteInCompetitionHint : deskMessages.deleteHint), problem);
}

function historyRow({ at, change, before, after }, { teams }) {
  const draws = teams ? deskMessages.teamDraws : messages.draws;
  const describe = (line) => (change === "draw" ? draws[line.draw] : [lineText(line), change === "names" && teamsText(line.teams)].filter(Boolean).join(" · "));
  const when = at && new Date(at).toLocaleString(messages.locale, { dateStyle: "short", timeStyle: "short" });
  return el("li", {}, el("span", {}, [...new Set([before, after].filter(Boolean).map(describe))].join(" → "), el("small", {}, [deskMessages.changes[change], when].filter(Boolean).join(" · "))));
}

// `back` opens the panel that led here, and is also where a correction returns to.
export function openResult(id, back) {
  const body = el("div", { class: "group result" });
  const done = back ?? close;
  async function load() {
    const result = await request("GET", `/results/${id}`);
    if (!result) return;
    const { sheet, begun, deleted, history } = result;
    const [editable, draws] = [isOrganiser() && !deleted, drawRules(result)];
    const facts = [teamsText(sheet.teams), ...placeText(sheet), ...extraTimeText(sheet), sheet.by_hand && deskMessages.byHand, begun && !sheet.final && messages.unfinished, deleted && deskMessages.changes.deleted];
    const link = el("a", { class: "button", href: `/sheet?match=${id}&lang=${language}`, target: "_blank" }, messages.scoreSheet);
    fill(
      body,
      el("ol", { class: "rows" }, el("li", {}, el("span", {}, el("strong", {}, lineText({ ...sheet, score: begun ? sheet.score : null })), el("small", {}, facts.filter(Boolean).join(" · "))), link)),
      editable ? [scoreForm(result, done), namesForm(result, load), draws && group(messages.afterADraw, drawForm(id, draws, result.draw, load))] : sheet.table_result && hint(disagreementText(sheet)),
      history.length > 0 && group(deskMessages.history, el("ol", { class: "rows", id: "history" }, history.map((item) => historyRow(item, sheet)).reverse())),
      isOrganiser() && deletion(result, load),
    );
    if (!begun) body.querySelector("input")?.focus();
  }
  open("result", deskMessages.result, () => body, { back });
  load();
}
