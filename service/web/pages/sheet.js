// The page of one match's score sheet.

import { fetchApi } from "./lib/api.js";
import { format } from "./lib/catalogue.js";
import { el } from "./lib/dom.js";
import { beyondScoreText, clockText, language, messages, teamName } from "./lib/text.js";
import { fitToPage, scoreSheet } from "./views/score-sheet.js";

// A game in a team match is its two halves, as at the desk. What followed them is the team's, and is stated apart.
function teamGameSheet(sheet) {
  const inSuddenDeath = ({ period }) => period === "sudden_death";
  const notes = sheet.goals.filter(inSuddenDeath).map(({ team, played_s }) => format(messages.teamGoldenGoal, { name: teamName(sheet, team), clock: clockText(played_s) }));
  if (sheet.shoot_out_winner) notes.push(beyondScoreText(sheet, sheet));
  if (sheet.shots.length) notes.push(messages.teamShootOut);
  return scoreSheet({ ...sheet, goals: sheet.goals.filter((goal) => !inSuddenDeath(goal)) }, { notes });
}

function draw(sheet) {
  document.title = `${messages.scoreSheet} · ${teamName(sheet, "home")} – ${teamName(sheet, "away")}`;
  return sheet.for_a_team && !sheet.forfeited_by ? teamGameSheet(sheet) : scoreSheet(sheet);
}

const id = new URLSearchParams(location.search).get("match");
const request = id ? fetchApi("GET", `/matches/${encodeURIComponent(id)}`) : fetchApi("GET", "/matches").then(([current]) => current);
const main = el("main", {}, await request.then(draw, (declined) => el("p", {}, declined.words?.[language] ?? messages.noAnswer)));
document.body.append(main);
fitToPage(main);
