// Plays the organiser's own pairings in waves, when the hall has fewer tables than the round has matches.

import { tournament } from "./tournament.js";

const MOST_TABLES = 128;

export const folded = (name) => name.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");

export const waitingRound = (name) => tournament.desk?.waiting.find((round) => folded(round.name) === folded(name.trim()));

// Gives the rows the hall's tables in turn: those that have joined, and then the lowest other numbers.
export function shareOut(rows, count) {
  const joined = (number) => tournament.tables.get(number)?.link === "joined";
  const hall = Array.from({ length: MOST_TABLES }, (_, n) => n + 1).sort((one, other) => joined(other) - joined(one));
  rows.forEach((row, n) => (row.table = hall[n % count]));
}

// Returns the tables that have no result yet for their pairing in this round.
export function underWay(round) {
  const playing = ({ tie, result }) => (tournament.ties.has(tie) ? tournament.ties.get(tie).stage !== "over" : !result.final);
  const tables = [...tournament.tables.values()].filter((table) => table.result && folded(table.round ?? "") === folded(round.trim()) && playing(table));
  return tables.map(({ number, result }) => ({ table: number, home: result.home ?? "", away: result.away ?? "" }));
}

// Returns the games of the matches that can be sent now. Each match is a list of games: four for teams, or else one.
// A match waits for a table that an earlier one has, and for the tables and players of the games in `playing`.
export function nextWave(matches, playing) {
  const taken = new Set(playing.map(({ table }) => table));
  const players = ({ home, away }) => [home, away].map((name) => folded(name ?? ""));
  const busy = new Set(playing.flatMap(players));
  return matches.flatMap((games) => {
    if (games.some((game) => taken.has(game.table) || players(game).some((name) => busy.has(name)))) return [];
    for (const { table } of games) taken.add(table);
    return games;
  });
}
