// The views of the competition that the desk's page and the big screen share: standings, the bracket and a match's card.

import { format } from "/pages/web/lib/catalogue.js";
import { el } from "/pages/web/lib/dom.js";
import { messages, TEAMS } from "/pages/web/lib/text.js";
import { groupTitle } from "./result-text.js";
import { deskMessages, signed, tableList } from "./tie.js";

const entryOf = (competition, id) => competition.settings.entries.find((entry) => entry.id === id);
export const nameOf = (competition, id) => entryOf(competition, id)?.name ?? "";

export const names = (competition, match) => [match.home, match.away].filter((id) => id !== null).map((id) => nameOf(competition, id));

// Returns the competition's messages, which speak of teams in a team event.
export const competitionWords = (teams) => ({ ...deskMessages.competition, ...(teams && deskMessages.competition.forTeams) });
export const tablesText = (numbers) => numbers.length > 0 && format(deskMessages.onTables, tableList(numbers));

export function roundName({ rounds }, number) {
  const { knock_out, matches } = rounds[number];
  if (!knock_out) return format(deskMessages.roundName, { number: number + 1 });
  return deskMessages.competition.lastRounds[matches.length] ?? format(deskMessages.competition.roundOf, { players: 2 * matches.length });
}

// `note(row)` may add a line under a player's name.
export function standingsTable(competition, group, rows = group.rows, note = () => null) {
  const { system, teams, qualifiers } = competition.settings;
  const figures = { played: (row) => row.played + row.byes, won: (row) => row.won + row.byes, drawn: (row) => row.drawn, lost: (row) => row.lost, games: (row) => `${row.games_for}–${row.games_against}`, goals: (row) => `${row.goals_for}–${row.goals_against}`, difference: (row) => signed(row.goals_for - row.goals_against), opponents_points: (row) => row.opponents_points, points: (row) => row.points };
  if (system !== "swiss") delete figures.opponents_points;
  delete figures[teams ? "goals" : "games"];
  const through = group.rows.filter(({ player }) => !entryOf(competition, player).withdrawn).slice(0, qualifiers);
  const line = (row) => {
    const { name, withdrawn } = entryOf(competition, row.player);
    const cells = Object.entries(figures).map(([column, figure]) => el("td", { class: column }, String(figure(row))));
    return el("tr", { class: withdrawn ? "withdrawn" : through.includes(row) && "through" }, el("td", {}, group.rows.indexOf(row) + 1), el("th", { scope: "row" }, el("bdi", {}, name), note(row)), cells);
  };
  const headings = Object.keys(figures).map((column) => el("th", { class: column }, deskMessages.competition.columns[column]));
  return el("table", { class: "standings" }, el("thead", {}, el("tr", {}, el("th"), el("th", {}, groupTitle(group.name) ?? ""), headings)), el("tbody", {}, rows.map(line)));
}

function sides(competition, match) {
  const side = (team) => {
    const name = match[team] === null ? (match.bye ? deskMessages.competition.bye : "…") : nameOf(competition, match[team]);
    const lesser = match[team] === null || (match.winner !== null && match.winner !== match[team]);
    const how = match.walkover ? deskMessages.competition.walkover : match.score && match.score.home === match.score.away && deskMessages.won;
    const note = match.shoot_out_winner === team ? deskMessages.competition.byShootOut : match.winner === match[team] && how;
    return el("span", { class: `rival ${lesser ? "beaten" : ""}` }, el("bdi", {}, name), note && el("small", { title: match.shoot_out_winner && messages.periods.shoot_out }, note), match.score && el("b", {}, match.score[team]));
  };
  return (match.home === null ? [...TEAMS].reverse() : TEAMS).map(side);
}

// Returns `count` matches of the round `first`, from the place `from`, and the later matches that they lead to.
export function bracket(competition, first, from = 0, count = competition.rounds[first].matches.length) {
  const column = (_, step) => {
    const matches = competition.rounds[first + step].matches.slice(from >> step, (from + count) >> step);
    const cell = (match) => el("li", {}, el("div", { class: `table ${match.outdated ? "outdated" : ""}` }, sides(competition, match)));
    return el("section", {}, el("h2", {}, roundName(competition, first + step)), el("ol", {}, matches.map(cell)));
  };
  return el("div", { class: "bracket" }, Array.from({ length: Math.log2(count) + 1 }, column));
}

function cardToCome(place, notes, rivals, referee) {
  const head = el("span", { class: "head" }, place && el("strong", {}, place), el("span", { class: "state" }, notes.filter(Boolean).join(" · ")));
  return el("div", { class: "table" }, head, el("span", { class: "players" }, rivals), el("span", { class: "state referee" }, referee ? format(deskMessages.refereeIs, { name: referee }) : "\u00a0"));
}

// Returns the card of a match that is still to be sent.
export function matchCard(competition, number, match) {
  const { proposal, rounds } = competition;
  const proposed = proposal?.round === number && proposal.games.find(({ place, ready }) => ready && place === match.place);
  const wave = match.wave && rounds[number].matches.some((each) => each.wave > 1) && format(deskMessages.competition.wave, { number: match.wave });
  return cardToCome(tablesText(match.tables), [wave, groupTitle(match.group)], sides(competition, match), proposed?.referee);
}

// Returns the card of one of the organiser's own pairings that waits for its table.
export function waitingCard(game) {
  const rivals = TEAMS.map((team) => el("span", { class: "rival" }, el("bdi", {}, game[team])));
  return cardToCome(format(messages.table, { number: game.table }), [game.home_team && `${game.home_team} – ${game.away_team}`, groupTitle(game.group)], rivals, game.referee);
}
