// The day's results, with their score sheets and spreadsheets.

import { format } from "/pages/web/lib/catalogue.js";
import { choice, el, fill } from "/pages/web/lib/dom.js";
import { request } from "/pages/web/lib/taps.js";
import { dateText, language, say, teamName } from "/pages/web/lib/words.js";
import { group, keys, open } from "/pages/web/panels/panel.js";
import { teamSheetLink } from "./tie-actions.js";
import { roundTitle, scoreText, stageWords, words } from "./tie.js";

const row = (title, notes, link) => el("li", {}, el("span", {}, el("strong", {}, title), el("small", {}, notes.filter(Boolean).join(" · "))), link);
const titled = (names, score) => [el("bdi", {}, teamName(names, "home")), ` ${scoreText(score)} `, el("bdi", {}, teamName(names, "away"))];

function gameRow(sheet) {
  const link = el("a", { class: "button", href: `/sheet?match=${sheet.id}&lang=${language}`, target: "_blank" }, say.scoreSheet);
  const shots = sheet.shoot_out && `${say.periods.shoot_out} ${scoreText(sheet.shoot_out)}`;
  const state = sheet.by_hand ? words.byHand : !sheet.final && say.unfinished;
  return row(titled(sheet, sheet.halves ?? sheet.score), [roundTitle(sheet.round), format(say.table, { number: sheet.table }), dateText(sheet.date), shots, state], link);
}

const tieRow = (tie) => row(titled(tie.teams, tie.games), [roundTitle(tie.round), format(words.goals, { home: tie.goals.home, away: tie.goals.away }), stageWords(tie)], teamSheetLink(tie));

export function openResults() {
  open("results", words.results, () => {
    const [downloads, lists] = [keys(), el("div", { class: "group" })];
    let [semicolons, teams] = [say.decimalSeparator === ",", false]; // a spreadsheet that writes decimal commas expects them
    const link = (name, label) => el("a", { class: "button", href: `/api/v1/${name}.csv?semicolons=${semicolons}`, download: true }, label);
    const offer = () => fill(downloads, link("matches", words.resultsCsv), teams && link("ties", words.teamsCsv));
    Promise.all([request("GET", "/ties"), request("GET", "/matches")]).then(([ties, sheets]) => {
      if (!ties || !sheets) return;
      offer((teams = ties.length > 0));
      const games = el("ol", { class: "rows", id: "results", "data-empty": words.noResults }, sheets.reverse().map(gameRow));
      fill(lists, teams && group(words.roundKinds.teams, el("ol", { class: "rows" }, ties.reverse().map(tieRow))), group(say.matches, games));
    });
    offer();
    return [downloads, choice(words.separator, words.separators, semicolons, (value) => offer((semicolons = value))), lists];
  });
}
