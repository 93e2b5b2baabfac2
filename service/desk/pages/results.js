// The Results panel: every result by round, to correct or print, and the CSV downloads.

import { request } from "/pages/web/lib/actions.js";
import { format } from "/pages/web/lib/catalogue.js";
import { button, choice, el, fill } from "/pages/web/lib/dom.js";
import { dateText, language, messages, teamName } from "/pages/web/lib/text.js";
import { buttonRow, group, open } from "/pages/web/panels/panel.js";
import { openResult } from "./result-panel.js";
import { disagreementText, extraTimeText, placeText, teamsText } from "./result-text.js";
import { isOrganiser } from "./sign-in.js";
import { teamSheetLink } from "./tie-actions.js";
import { deskMessages, roundSheetsLink, roundTitle, scoreText, stageText } from "./tie.js";
import { tournament } from "./tournament.js";

let [search, only] = ["", null]; // kept while a result is corrected

const row = (title, notes, keys, attributes = {}) => el("li", attributes, el("span", {}, el("strong", {}, title), el("small", {}, notes.filter(Boolean).join(" · "))), keys);
const titled = (names, score) => [el("bdi", {}, teamName(names, "home")), ` ${score ? scoreText(score) : "–"} `, el("bdi", {}, teamName(names, "away"))];

function gameRow({ id, sheet, begun, deleted, disputed, history }) {
  const edit = () => openResult(id, () => openResults(search, only));
  const link = el("a", { class: "button", href: `/sheet?match=${id}&lang=${language}`, target: "_blank" }, messages.scoreSheet);
  const key = isOrganiser() ? button(begun || deleted ? deskMessages.correct : deskMessages.enter, edit) : history.length > 0 && button(deskMessages.history, edit);
  const state = deleted ? deskMessages.changes.deleted : sheet.by_hand ? deskMessages.byHand : begun && !sheet.final && messages.unfinished;
  const notes = [teamsText(sheet.teams), ...placeText({ ...sheet, round: null }), dateText(sheet.date), ...extraTimeText(sheet), state, disagreementText(sheet)];
  return row(titled(sheet, begun && sheet.score), notes, [key, link], { class: deleted ? "undone" : disputed && "differs" });
}

const tieRow = (tie) => row(titled(tie.teams, tie.games), [roundTitle(tie.round), format(deskMessages.goals, { home: tie.goals.home, away: tie.goals.away }), stageText(tie)], teamSheetLink(tie));

function byRound(results) {
  const rounds = new Map();
  for (const result of results) {
    const { pairing, competition, round } = result.sheet;
    const key = pairing && JSON.stringify([competition, round]);
    rounds.set(key, [...(rounds.get(key) ?? []), result]);
  }
  return [...rounds.values()].reverse().map((some) => {
    const { pairing, competition, round } = some[0].sheet;
    const title = pairing ? [roundTitle(round) || deskMessages.round, competition].filter(Boolean).join(" · ") : deskMessages.noRound;
    return el("section", { class: "group" }, el("header", {}, el("h2", {}, title), pairing && roundSheetsLink(round, some[0].id)), el("ol", { class: "rows" }, some.map(gameRow)));
  });
}

// `oneTie`, as {tie, back}, keeps the list to the games of one team match.
export function openResults(wanted = "", oneTie = null) {
  [search, only] = [wanted, oneTie];
  open("results", deskMessages.results, () => {
    const [downloads, teamList, games] = [buttonRow(), el("div", { class: "group" }), el("div", { class: "group", id: "results", "data-empty": deskMessages.noResults })];
    let [semicolons, teams, results] = [messages.decimalSeparator === ",", false, []]; // a spreadsheet that writes decimal commas expects them
    const link = (name, label) => el("a", { class: "button", href: `/api/v1/${name}.csv?semicolons=${semicolons}`, download: true }, label);
    const offer = () => fill(downloads, link("matches", deskMessages.resultsCsv), teams && link("ties", deskMessages.teamsCsv), tournament.competition?.groups.length > 0 && link("standings", deskMessages.standingsCsv));
    const matches = ({ sheet, tie }) => (!only || tie === only.tie) && [sheet.home, sheet.away, teamsText(sheet.teams)].join(" ").toLowerCase().includes(search.trim().toLowerCase());
    const list = () => fill(games, byRound(results.filter(matches)));
    const finder = el("input", { type: "search", value: search, placeholder: deskMessages.findPlayer, "aria-label": deskMessages.findPlayer, oninput: () => list((search = finder.value)) });
    Promise.all([request("GET", "/ties"), request("GET", "/results")]).then(([ties, found]) => {
      if (!ties || !found) return;
      offer((teams = ties.length > 0));
      const listed = ties.filter(({ id }) => !only || id === only.tie).reverse();
      fill(teamList, listed.length > 0 && group(deskMessages.roundKinds.teams, el("ol", { class: "rows" }, listed.map(tieRow))));
      list((results = found));
    });
    offer();
    return only ? [teamList, games] : [downloads, choice(deskMessages.separator, deskMessages.separators, semicolons, (value) => offer((semicolons = value))), finder, teamList, games];
  }, { back: only?.back });
}
