// The words for a result, shared by the lists, the panel that corrects it and its printed sheet.

import { format } from "/pages/web/lib/catalogue.js";
import { messages, teamName } from "/pages/web/lib/text.js";
import { deskMessages, roundTitle, scoreText } from "./tie.js";

export const groupTitle = (name) => name && (name.length > 2 ? name : format(deskMessages.competition.group, { name }));
export const teamsText = (teams) => teams && `${teams.home} – ${teams.away}`;
export const placeText = ({ round, group, table }) => [roundTitle(round), groupTitle(group), format(messages.table, { number: table })];

// Returns a result in brief, with its winner if the score does not show one.
export function lineText(line) {
  const text = `${teamName(line, "home")} ${line.score ? scoreText(line.score) : "–"} ${teamName(line, "away")}`;
  return line.winner && line.score?.home === line.score?.away ? `${text} (${format(deskMessages.wins, { team: teamName(line, line.winner) })})` : text;
}

// Returns what followed the two halves. In a team match it is the team that wins by it, and not the player.
export function extraTimeText(sheet) {
  const { golden_goal, shoot_out_winner, shoot_out, teams } = sheet;
  const who = (team) => teams?.[team] ?? teamName(sheet, team);
  return [
    golden_goal && (teams ? format(deskMessages.goldenGoalForTeam, { name: teamName(sheet, golden_goal), team: who(golden_goal) }) : format(deskMessages.goldenGoalBy, { name: who(golden_goal) })),
    shoot_out_winner && format(deskMessages.shootOutWonBy, { name: who(shoot_out_winner) }) + (shoot_out ? `, ${scoreText(shoot_out)}` : ""),
  ];
}

export const disagreementText = ({ table_result }) => table_result && format(deskMessages.tableSays, { result: lineText(table_result) });
