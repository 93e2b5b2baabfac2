// The draft of the organiser's next round. It is kept when the panel closes, until it is sent. Pairings that wait for a
// later wave are kept by the desk, so that any of the organiser's devices can send them.

import { toast } from "/pages/web/lib/actions.js";
import { tapId } from "/pages/web/lib/api.js";
import { format } from "/pages/web/lib/catalogue.js";
import { prefs, savePrefs } from "/pages/web/lib/prefs.js";
import { TEAMS } from "/pages/web/lib/text.js";
import { deskMessages, TABLES_PER_TIE } from "./tie.js";
import { rounds, tables, tournament } from "./tournament.js";
import { folded, nextWave, shareOut, underWay, waitingRound } from "./waves.js";

const USUAL_DRAW = { singles: "stands", teams: "sudden_death" }; // a drawn team match goes on (3.4.1)

// In a draft, `begun` is set once a wave of its round has been sent, and `seen` is what then waited at the desk.
export let draft = null;

const samePlayers = (one, other) => TEAMS.every((team) => folded(one[team] ?? "") === folded(other[team]));
export const isFilled = (row) => typed(row, "home") || typed(row, "away");
const splitIntoTies = (rows) => Array.from({ length: Math.ceil(rows.length / TABLES_PER_TIE) }, (_, n) => rows.slice(n * TABLES_PER_TIE, (n + 1) * TABLES_PER_TIE));
const typed = (row, name) => row[name]?.trim() || null;

function nextName() {
  const numbered = rounds().map(({ name }) => /^(\D*)(\d+)$/.exec(name ?? "")).filter(Boolean);
  const last = numbered.sort((one, other) => other[2] - one[2])[0];
  return last ? `${last[1]}${Number(last[2]) + 1}` : format(deskMessages.roundName, { number: 1 });
}

// `draws` has the draw rule for each kind of round, and `sent` the indexes of the file's rounds that have been sent.
const blank = () => ({ kind: "singles", half: "15", draws: { ...USUAL_DRAW }, ...prefs.round, name: nextName(), rows: [], file: [], index: 0, sent: [], tap: tapId() });

// Rows are shown in blocks: a team match's four, or all the rest together.
export function blocks() {
  if (draft.kind === "singles") return [draft.rows];
  const found = new Map();
  for (const row of draft.rows) found.set(row.block ?? "", [...(found.get(row.block ?? "") ?? []), row]);
  return [...found].flatMap(([block, rows]) => (block ? [rows] : splitIntoTies(rows)));
}

// Returns each match's games, with the rows that they were typed in.
export function matches() {
  return blocks().flatMap((rows) => {
    const teams = draft.kind === "teams" ? { home_team: typed(rows[0], "home_team"), away_team: typed(rows[0], "away_team") } : {};
    const games = rows.filter(isFilled).map((row) => ({ row, table: Number(row.table), home: typed(row, "home"), away: typed(row, "away"), group: row.group, referee: row.referee, ...teams }));
    return teams.home_team ? [games] : games.map((game) => [game]);
  });
}

export function games() {
  const played = matches().flat();
  const alone = played.find(({ home, away }) => !home || !away);
  const nameless = draft.kind === "teams" && played.find((game) => game.row.block === undefined && !(game.home_team && game.away_team));
  const fault = alone ? format(deskMessages.bothPlayers, { table: alone.table }) : nameless ? format(deskMessages.bothTeams, { table: nameless.table }) : !played.length && deskMessages.noPairings;
  return [played, fault];
}

export const dueNow = () => nextWave(matches(), draft.begun ? underWay(draft.name) : []);

export function playsTwice(played) {
  const names = played.flatMap(({ home, away }) => [home, away]);
  return names.find((name, n) => names.slice(0, n).some((other) => folded(other) === folded(name)));
}

// Returns a draft's rows and kind for games that were not typed here. Those with the same teams are one `block`.
function rowsOf(games) {
  const rows = games.map((game) => ({ ...game, block: game.home_team || game.away_team ? JSON.stringify([game.home_team, game.away_team]) : "" }));
  return { rows, kind: rows.some(({ block }) => block) ? "teams" : "singles" };
}

export function useRound(index) {
  const { name, games } = draft.file[index];
  Object.assign(draft, { index, name: name ?? nextName(), begun: false, ...rowsOf(games) });
  if (draft.hall && new Set(draft.rows.map(({ table }) => table)).size > draft.hall) fitToHall();
}

export function useWaiting(waiting) {
  const { name, competition, half_minutes, draw, games } = waiting;
  const same = draft?.begun && folded(draft.name.trim()) === folded(name);
  draft = { ...(same ? draft : blank()), name, competition, half: String(half_minutes), ...rowsOf(games), begun: true, seen: JSON.stringify(waiting) };
  draft.draws[draft.kind] = draw;
}

// Takes up what has been sent or dropped since, perhaps on another device. Returns whether the draft has changed.
export function followDesk() {
  const waiting = draft?.begun && waitingRound(draft.name);
  if (!draft?.begun || JSON.stringify(waiting) === draft.seen) return false;
  if (waiting) useWaiting(waiting);
  else finishRound();
  return true;
}

export function fitToHall() {
  const count = draft.kind === "teams" ? draft.hall - (draft.hall % TABLES_PER_TIE) : draft.hall;
  if (draft.kind === "singles") draft.rows.sort((one, other) => !isFilled(one) - !isFilled(other));
  if (count > 0) shareOut(blocks().flat(), count);
  else if (draft.hall) toast(deskMessages.refusals.four_tables, true);
}

const firstUnsent = (from = 0) => draft.file.findIndex((_, n) => n >= from && !draft.sent.includes(n));

// Takes a file's rounds, and offers the first whose games are not all `known` to the desk.
export function useRounds(rounds, known) {
  const wasSent = ({ games }) => games.every((game) => known.some((each) => samePlayers(each, game)));
  Object.assign(draft, { file: rounds, sent: rounds.flatMap((round, n) => (wasSent(round) ? [n] : [])) });
  useRound(Math.max(firstUnsent(), 0));
}

// Returns the games that wait at the desk under the draft's name, and are not in the draft.
function othersWaiting(played) {
  const inDraft = (game) => played.some((each) => samePlayers(each, game));
  return draft.begun ? [] : (waitingRound(draft.name)?.games.filter((game) => !inDraft(game)) ?? []);
}

// Returns whether sending the draft would change the terms of those games. The desk keeps one set for a round's name.
export function altersOthers(played) {
  if (!othersWaiting(played).length) return false;
  const { competition, half_minutes, draw } = waitingRound(draft.name);
  const sameCompetition = folded(competition ?? "") === folded(typed(draft, "competition") ?? "");
  return !sameCompetition || half_minutes !== Number(draft.half.replace(",", ".")) || draw !== draft.draws[draft.kind];
}

// Returns the round's games that are not in this wave, with any others that wait at the desk.
export const laterGames = (played, wave) => [...othersWaiting(played), ...played.filter(({ row }) => !wave.some((game) => game.row === row))];

export function afterSending(later, seen) {
  const { kind, half, draws, competition } = draft;
  savePrefs({ round: { kind, half, draws, competition } });
  if (later.length) Object.assign(draft, { rows: rowsOf(later).rows, begun: true, seen, tap: tapId() });
  else finishRound();
}

// Goes on to the file's next round, if it has one.
function finishRound() {
  const { hall, file, index, sent } = draft;
  draft = { ...blank(), hall, file, sent: [...sent, index] };
  const next = firstUnsent(index);
  if (next < 0) draft = null;
  else useRound(next);
}

export const clearDraft = () => (draft = blank());

// Makes sure that there is a draft, and that it is up to date. Pairings that wait come before a new round.
export function prepareDraft() {
  followDesk();
  if (!draft && tournament.desk?.waiting.length) useWaiting(tournament.desk.waiting[0]);
  draft ??= blank();
  if (!(draft.file.length || draft.begun || draft.hall)) for (const { number } of tables()) if (!draft.rows.some(({ table }) => Number(table) === number)) draft.rows.push({ table: number });
}
