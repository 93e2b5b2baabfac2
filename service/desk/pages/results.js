// The Results panel: every result, with its score sheet, and the CSV downloads.

import { request } from "/pages/web/lib/actions.js";
import { format } from "/pages/web/lib/catalogue.js";
import { choice, el, fill } from "/pages/web/lib/dom.js";
import { dateText, language, messages, teamName } from "/pages/web/lib/text.js";
import { buttonRow, group, open } from "/pages/web/panels/panel.js";
import { teamSheetLink } from "./tie-actions.js";
import { deskMessages, roundTitle, scoreText, stageText } from "./tie.js";

const row = (title, notes, link) => el("li", {}, el("span", {}, el("strong", {}, title), el("small", {}, notes.filter(Boolean).join(" · "))), link);
const titled = (names, score) => [el("bdi", {}, teamName(names, "home")), ` ${scoreText(score)} `, el("bdi", {}, teamName(names, "away"))];

function gameRow(sheet) {
  const link = el("a", { class: "button", href: `/sheet?match=${sheet.id}&lang=${language}`, target: "_blank" }, messages.scoreSheet);
  const shots = sheet.shoot_out && `${messages.periods.shoot_out} ${scoreText(sheet.shoot_out)}`;
  const state = sheet.by_hand ? deskMessages.byHand : !sheet.final && messages.unfinished;
  return row(titled(sheet, sheet.halves ?? sheet.score), [roundTitle(sheet.round), format(messages.table, { number: sheet.table }), dateText(sheet.date), shots, state], link);
}

const tieRow = (tie) => row(titled(tie.teams, tie.games), [roundTitle(tie.round), format(deskMessages.goals, { home: tie.goals.home, away: tie.goals.away }), stageText(tie)], teamSheetLink(tie));

export function openResults() {
  open("results", deskMessages.results, () => {
    const [downloads, lists] = [buttonRow(), el("div", { class: "group" })];
    let [semicolons, teams] = [messages.decimalSeparator === ",", false]; // a spreadsheet that writes decimal commas expects them
    const link = (name, label) => el("a", { class: "button", href: `/api/v1/${name}.csv?semicolons=${semicolons}`, download: true }, label);
    const offer = () => fill(downloads, link("matches", deskMessages.resultsCsv), teams && link("ties", deskMessages.teamsCsv));
    Promise.all([request("GET", "/ties"), request("GET", "/matches")]).then(([ties, sheets]) => {
      if (!ties || !sheets) return;
      offer((teams = ties.length > 0));
      const games = el("ol", { class: "rows", id: "results", "data-empty": deskMessages.noResults }, sheets.reverse().map(gameRow));
      fill(lists, teams && group(deskMessages.roundKinds.teams, el("ol", { class: "rows" }, ties.reverse().map(tieRow))), group(messages.matches, games));
    });
    offer();
    return [downloads, choice(deskMessages.separator, deskMessages.separators, semicolons, (value) => offer((semicolons = value))), lists];
  });
}
