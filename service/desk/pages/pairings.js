// The Pairings panel: the next round, typed or loaded from a spreadsheet. The draft is kept when the panel closes, until it is sent.
// Pairings that wait for a later wave are kept by the desk, so that any of the organiser's devices can send them.

import { debounced, request, toast } from "/pages/web/lib/actions.js";
import { tapId } from "/pages/web/lib/api.js";
import { format } from "/pages/web/lib/catalogue.js";
import { button, choice, el, field, setText } from "/pages/web/lib/dom.js";
import { prefs, savePrefs } from "/pages/web/lib/prefs.js";
import { askFirst } from "/pages/web/lib/question.js";
import { messages, TEAMS, today } from "/pages/web/lib/text.js";
import { close, form, group, hint, open, submit } from "/pages/web/panels/panel.js";
import { problemArea } from "./problem-area.js";
import { spreadsheetButton } from "./spreadsheet-preview.js";
import { deskMessages, roundTitle, tableList, TABLES_PER_TIE } from "./tie.js";
import { rounds, tables, tournament } from "./tournament.js";
import { folded, nextWave, shareOut, underWay, waitingRound } from "./waves.js";

const USUAL_DRAW = { singles: "stands", teams: "sudden_death" }; // a drawn team match goes on (3.4.1)

// In a draft, `begun` is set once a wave of its round has been sent, and `seen` is what then waited at the desk.
let draft = null;

const isFilled = (row) => typed(row, "home") || typed(row, "away");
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
function blocks() {
  if (draft.kind === "singles") return [draft.rows];
  const found = new Map();
  for (const row of draft.rows) found.set(row.block ?? "", [...(found.get(row.block ?? "") ?? []), row]);
  return [...found].flatMap(([block, rows]) => (block ? [rows] : splitIntoTies(rows)));
}

// Returns each match's games, with the rows that they were typed in.
function matches() {
  return blocks().flatMap((rows) => {
    const teams = draft.kind === "teams" ? { home_team: typed(rows[0], "home_team"), away_team: typed(rows[0], "away_team") } : {};
    const games = rows.filter(isFilled).map((row) => ({ row, table: Number(row.table), home: typed(row, "home"), away: typed(row, "away"), group: row.group, referee: row.referee, ...teams }));
    return teams.home_team ? [games] : games.map((game) => [game]);
  });
}

function games() {
  const played = matches().flat();
  const alone = played.find(({ home, away }) => !home || !away);
  const nameless = draft.kind === "teams" && played.find((game) => game.row.block === undefined && !(game.home_team && game.away_team));
  const fault = alone ? format(deskMessages.bothPlayers, { table: alone.table }) : nameless ? format(deskMessages.bothTeams, { table: nameless.table }) : !played.length && deskMessages.noPairings;
  return [played, fault];
}

const dueNow = () => nextWave(matches(), draft.begun ? underWay(draft.name) : []);

function playsTwice(played) {
  const names = played.flatMap(({ home, away }) => [home, away]);
  return names.find((name, n) => names.slice(0, n).some((other) => folded(other) === folded(name)));
}

// Returns a draft's rows and kind for games that were not typed here. Those with the same teams are one `block`.
function rowsOf(games) {
  const rows = games.map((game) => ({ ...game, block: game.home_team || game.away_team ? JSON.stringify([game.home_team, game.away_team]) : "" }));
  return { rows, kind: rows.some(({ block }) => block) ? "teams" : "singles" };
}

function useRound(index) {
  const { name, games } = draft.file[index];
  Object.assign(draft, { index, name: name ?? nextName(), begun: false, ...rowsOf(games) });
  if (draft.hall && new Set(draft.rows.map(({ table }) => table)).size > draft.hall) fitToHall();
}

function useWaiting(waiting) {
  const { name, competition, half_minutes, draw, games } = waiting;
  const same = draft?.begun && folded(draft.name.trim()) === folded(name);
  draft = { ...(same ? draft : blank()), name, competition, half: String(half_minutes), ...rowsOf(games), begun: true, seen: JSON.stringify(waiting) };
  draft.draws[draft.kind] = draw;
}

// Takes up what has been sent or dropped since, perhaps on another device. Returns whether the draft has changed.
function followDesk() {
  const waiting = draft?.begun && waitingRound(draft.name);
  if (!draft?.begun || JSON.stringify(waiting) === draft.seen) return false;
  if (waiting) useWaiting(waiting);
  else finishRound();
  return true;
}

function fitToHall() {
  const count = draft.kind === "teams" ? draft.hall - (draft.hall % TABLES_PER_TIE) : draft.hall;
  if (draft.kind === "singles") draft.rows.sort((one, other) => !isFilled(one) - !isFilled(other));
  if (count > 0) shareOut(blocks().flat(), count);
  else if (draft.hall) toast(deskMessages.refusals.four_tables, true);
}

const firstUnsent = (from = 0) => draft.file.findIndex((_, n) => n >= from && !draft.sent.includes(n));

// Takes a file's rounds, and offers the first that the desk has not had.
async function useFile({ rounds }) {
  const known = ((await request("GET", "/results")) ?? []).filter(({ deleted }) => !deleted).map(({ sheet }) => sheet);
  known.push(...tournament.desk.waiting.flatMap(({ games }) => games));
  const wasSent = ({ games }) => games.every((game) => known.some((sheet) => TEAMS.every((team) => folded(sheet[team] ?? "") === folded(game[team]))));
  Object.assign(draft, { file: rounds, sent: rounds.flatMap((round, n) => (wasSent(round) ? [n] : [])) });
  useRound(Math.max(firstUnsent(), 0));
  openPairings();
  toast(format(deskMessages.loaded, { count: draft.rows.length }));
}

// Returns the round's games that are not in this wave, with any that wait at the desk and are not in the draft.
function laterGames(played, wave) {
  const inDraft = (game) => played.some((each) => TEAMS.every((team) => folded(each[team]) === folded(game[team])));
  const others = draft.begun ? [] : (waitingRound(draft.name)?.games.filter((game) => !inDraft(game)) ?? []);
  return [...others, ...played.filter(({ row }) => !wave.some((game) => game.row === row))];
}

function afterSending(later, seen) {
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

async function dropWaiting() {
  const { name, rows } = draft;
  const agreed = await askFirst(deskMessages.dropQuestion, deskMessages.drop, rows.filter(isFilled).map(({ home, away }) => `${home} – ${away}`));
  if (agreed && (await request("DELETE", `/rounds/waiting?${new URLSearchParams({ name })}`))) close();
}

function addTable() {
  draft.rows.push({ table: Math.max(0, ...draft.rows.map(({ table }) => Number(table) || 0)) + 1 });
  if (draft.hall && !draft.begun) fitToHall();
  openPairings();
}

const input = (holder, name, attributes) => el("input", { value: holder[name], autocomplete: "off", oninput: ({ target }) => (holder[name] = target.value), ...attributes });

function block(rows) {
  const named = (holder, name, label, placeholder) => input(holder, name, { maxlength: 60, "aria-label": label, placeholder, name });
  const line = (row) => [
    input(row, "table", { type: "number", min: 1, max: 128, required: true, "aria-label": deskMessages.table }),
    TEAMS.map((team) => named(row, team, `${format(messages.table, { number: row.table })}, ${messages.teams[team]}`, messages.teams[team])),
  ];
  const labels = { home: deskMessages.homeTeam, away: deskMessages.awayTeam };
  const teams = draft.kind === "teams" && rows.length > 0 && [el("span"), TEAMS.map((team) => named(rows[0], `${team}_team`, labels[team], labels[team]))];
  return el("div", { class: "pairings" }, el("div", { class: "teams" }, teams), rows.map((row) => el("div", {}, line(row))));
}

export function openWaiting(name) {
  if (!(draft?.begun && waitingRound(draft.name) === waitingRound(name))) useWaiting(waitingRound(name));
  openPairings();
}

export function openPairings() {
  followDesk();
  if (!draft && tournament.desk?.waiting.length) useWaiting(tournament.desk.waiting[0]);
  draft ??= blank();
  if (!(draft.file.length || draft.begun || draft.hall)) for (const { number } of tables()) if (!draft.rows.some(({ table }) => Number(table) === number)) draft.rows.push({ table: number });
  open("pairings", deskMessages.pairings, ({ watch }) => {
    const problem = problemArea();
    // `agreed` has the organiser's answers to the questions asked so far.
    const send = debounced(async (agreed) => {
      const [played, fault] = games();
      if (fault) return problem.show(fault);
      const answer = (label, more) => button(label, () => send({ ...agreed, ...more }));
      const { twice, ...answers } = agreed;
      const wave = dueNow();
      if (!wave.length) return problem.show(deskMessages.competition.noneReady);
      const again = playsTwice(draft.begun ? wave : played);
      if (!twice && again) return problem.show(format(deskMessages.playsTwice, { name: again }), answer(deskMessages.sendAnyway, { twice: true }));
      const { tap, name, competition, half, draws, kind } = draft;
      const choices = {
        unfinished: () => answer(deskMessages.cutShort, { cut_short: true }),
        played_already: () => [answer(deskMessages.replaceResults, { repeats: "replace" }), answer(deskMessages.keepResults, { repeats: "keep" })],
      };
      const [now, later] = [wave, laterGames(played, wave)].map((some) => some.map(({ row, ...game }) => game));
      const seen = JSON.stringify(waitingRound(name));
      if (!(await problem.attempt("POST", "/rounds", { tap, name, competition, half_minutes: half, draw: draws[kind], date: today(), games: now, later, ...answers }, choices))) return;
      afterSending(later, seen);
      close();
      toast(format(deskMessages.sent, { count: wave.length }));
    });
    const kinds = choice(deskMessages.pairings, deskMessages.roundKinds, draft.kind, (kind) => openPairings((draft.kind = kind)));
    const loading = group(null, el("div", { class: "row" }, kinds, spreadsheetButton("pairings", useFile, openPairings), button(deskMessages.clear, () => openPairings((draft = blank())))), hint(deskMessages.csvHint));
    const ofFile = Object.fromEntries(draft.file.map(({ name }, n) => [n, `${roundTitle(name) ?? "–"}${draft.sent.includes(n) ? " ✓" : ""}`]));
    const draws = draft.kind === "teams" ? deskMessages.teamDraws : messages.draws;
    const byes = draft.file[draft.index]?.byes ?? [];
    const hall = el("input", { type: "number", min: 1, max: 128, value: draft.hall, name: "hall" });
    const share = () => hall.reportValidity() && openPairings(fitToHall((draft.hall = hall.valueAsNumber || null)));
    const sending = submit(deskMessages.send);
    watch(() => {
      if (!send.busy && followDesk()) return draft ? openPairings() : close();
      const [count, total] = draft ? [dueNow().length, matches().flat().length] : [];
      setText(sending, count < total ? format(deskMessages.sendWave, { count, total }) : deskMessages.send);
    });
    // Enter in this field would send the round before its tables had been shared out.
    hall.addEventListener("keydown", (event) => event.key === "Enter" && share(event.preventDefault()));
    const plain = [...new Set(draft.rows.map(({ table }) => Number(table)))].filter((number) => tournament.tables.get(number)?.link !== "joined");
    return form(
      () => send({}),
      loading,
      draft.file.length > 1 && !draft.begun && group(deskMessages.round, choice(deskMessages.round, ofFile, draft.index, (n) => openPairings(useRound(Number(n))))),
      draft.sent.includes(draft.index) && el("p", { class: "notice" }, deskMessages.sentBefore),
      el("div", { class: "row" }, field(deskMessages.competition.name, input(draft, "competition", { maxlength: 60 })), field(deskMessages.round, input(draft, "name", { maxlength: 60, required: true, disabled: Boolean(draft.begun) })), field(messages.halfMinutes, input(draft, "half", { inputmode: "decimal", required: true }))),
      group(messages.afterADraw, choice(messages.afterADraw, draws, draft.draws[draft.kind], (draw) => (draft.draws[draft.kind] = draw))),
      group(
        format(deskMessages.tables, { count: new Set(draft.rows.map(({ table }) => Number(table))).size }),
        blocks().map(block),
        byes.length > 0 && hint(format(deskMessages.byes, { names: byes.join(", ") })),
        hint(deskMessages.emptyRows),
        plain.length > 0 && hint(format(deskMessages.withoutFlickref, tableList(plain))),
        button(draft.hall ? deskMessages.addPairing : deskMessages.addPlainTable, addTable),
        el("div", { class: "row adding" }, field(deskMessages.competition.tables, hall), button(deskMessages.shareOut, share)),
        hint(deskMessages.wavesHint),
        draft.begun && button(`${deskMessages.drop}…`, dropWaiting, { class: "danger" }),
      ),
      el("div", { class: "sending" }, problem.node, sending),
    );
  });
}
