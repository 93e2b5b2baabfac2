// The Pairings panel: the next round, typed or loaded from a CSV. The draft is kept when the panel closes, until it is sent.

import { debounced, errorText, toast } from "/pages/web/lib/actions.js";
import { Declined, fetchApi, tapId } from "/pages/web/lib/api.js";
import { format } from "/pages/web/lib/catalogue.js";
import { button, choice, el, field, fill } from "/pages/web/lib/dom.js";
import { prefs, savePrefs } from "/pages/web/lib/prefs.js";
import { messages, TEAMS, today } from "/pages/web/lib/text.js";
import { close, form, group, hint, open, submit } from "/pages/web/panels/panel.js";
import { deskMessages } from "./tie.js";
import { rounds, tables } from "./tournament.js";

const TABLES_PER_TIE = 4;
const MAX_FILE_BYTES = 262_144;

let draft = null;

const splitIntoTies = (rows) => Array.from({ length: Math.ceil(rows.length / TABLES_PER_TIE) }, (_, n) => rows.slice(n * TABLES_PER_TIE, (n + 1) * TABLES_PER_TIE));
const typed = (row, name) => row[name]?.trim() || null;

function nextName() {
  const numbered = rounds().map(({ name }) => /^(\D*)(\d+)$/.exec(name ?? "")).filter(Boolean);
  const last = numbered.sort((one, other) => other[2] - one[2])[0];
  return last ? `${last[1]}${Number(last[2]) + 1}` : format(deskMessages.roundName, { number: 1 });
}

const blank = () => ({ kind: "singles", half: "15", draw: "stands", ...prefs.round, name: nextName(), rows: [], file: [], tap: tapId() });

// Rows are shown in blocks: a team match's four, or all the rest together.
function blocks() {
  if (draft.kind === "singles") return [draft.rows];
  if (!draft.file.length) return splitIntoTies(draft.rows);
  const found = new Map();
  for (const row of draft.rows) found.set(row.block, [...(found.get(row.block) ?? []), row]);
  return [...found].flatMap(([block, rows]) => (block ? [rows] : splitIntoTies(rows)));
}

function games() {
  const played = blocks().flatMap((rows) =>
    rows
      .filter((row) => typed(row, "home") || typed(row, "away"))
      .map((row) => {
        const teams = draft.kind === "teams" ? { home_team: typed(rows[0], "home_team"), away_team: typed(rows[0], "away_team") } : {};
        return { table: Number(row.table), home: typed(row, "home"), away: typed(row, "away"), ...teams };
      }),
  );
  const alone = played.find(({ home, away }) => !home || !away);
  const nameless = draft.kind === "teams" && !draft.file.length && played.find((game) => !game.home_team || !game.away_team);
  const fault = alone ? format(deskMessages.bothPlayers, { table: alone.table }) : nameless ? format(deskMessages.bothTeams, { table: nameless.table }) : !played.length && deskMessages.noPairings;
  return [played, fault];
}

function useRound({ name, games }) {
  const rows = games.map((game) => ({ ...game, block: game.home_team || game.away_team ? JSON.stringify([game.home_team, game.away_team]) : "" }));
  Object.assign(draft, { name: name ?? draft.name, rows, kind: rows.some(({ block }) => block) ? "teams" : "singles" });
  openPairings();
  toast(format(deskMessages.loaded, { count: games.length }));
}

async function load(file, showError) {
  if (file.size > MAX_FILE_BYTES) return showError(deskMessages.tooLarge);
  try {
    const response = await fetch("/api/v1/pairings", { method: "POST", body: file });
    const answer = await response.json();
    if (!response.ok) return showError(errorText(answer));
    draft.file = answer;
    useRound(answer.find(({ name }) => name === draft.name) ?? answer[0]);
  } catch {
    showError(messages.noAnswer);
  }
}

const input = (holder, name, attributes) => el("input", { value: holder[name], autocomplete: "off", oninput: ({ target }) => (holder[name] = target.value), ...attributes });

function block(rows) {
  const named = (holder, name, label, placeholder) => input(holder, name, { maxlength: 60, "aria-label": label, placeholder, name });
  const line = (row) => [
    input(row, "table", { type: "number", min: 1, max: 128, required: true, "aria-label": deskMessages.table }),
    TEAMS.map((team) => named(row, team, `${format(messages.table, { number: row.table })}, ${messages.teams[team]}`, messages.teams[team])),
  ];
  const labels = { home: deskMessages.homeTeam, away: deskMessages.awayTeam };
  const teams = draft.kind === "teams" && [el("span"), TEAMS.map((team) => named(rows[0], `${team}_team`, labels[team], labels[team]))];
  return el("div", { class: "pairings" }, el("div", { class: "teams" }, teams), rows.map((row) => el("div", {}, line(row))));
}

export function openPairings() {
  draft ??= blank();
  if (!draft.file.length) for (const { number } of tables()) if (!draft.rows.some(({ table }) => Number(table) === number)) draft.rows.push({ table: number });
  open("pairings", deskMessages.pairings, () => {
    const problem = el("div", { id: "problem", role: "alert" });
    const showError = (text, ...more) => fill(problem, el("div", { class: "notice" }, el("span", {}, text), more)).scrollIntoView({ block: "nearest" });
    const send = debounced(async (cut_short) => {
      const [played, fault] = games();
      if (fault) return showError(fault);
      const { tap, name, half, draw, kind, file } = draft;
      try {
        await fetchApi("POST", "/rounds", { tap, name, half_minutes: half, draw, date: today(), games: played, cut_short });
      } catch (error) {
        if (!(error instanceof Declined)) throw error;
        return showError(errorText(error), error.reason === "unfinished" && button(deskMessages.cutShort, () => send(true)));
      }
      savePrefs({ round: { kind, half, draw } });
      const next = file[file.findIndex((round) => round.name === name) + 1];
      draft = null;
      if (next && file.length > 1) {
        draft = { ...blank(), file };
        useRound(next);
      }
      close();
      toast(format(deskMessages.sent, { count: played.length }));
    });
    const picker = el("input", { type: "file", accept: ".csv,.tsv,.txt", hidden: true, onchange: () => load(picker.files[0], showError).then(() => (picker.value = "")) });
    const loading = group(null, el("div", { class: "row" }, choice(deskMessages.pairings, deskMessages.roundKinds, draft.kind, (kind) => openPairings((draft.kind = kind))), button(deskMessages.loadCsv, () => picker.click()), button(deskMessages.clear, () => openPairings((draft = null))), picker), hint(deskMessages.csvHint));
    const ofFile = Object.fromEntries(draft.file.map(({ name }, n) => [n, name ?? "–"]));
    const draws = draft.kind === "teams" ? deskMessages.teamDraws : messages.draws;
    return form(
      () => send(false),
      loading,
      draft.file.length > 1 && group(deskMessages.round, choice(deskMessages.round, ofFile, draft.file.findIndex(({ name }) => name === draft.name), (n) => useRound(draft.file[n]))),
      el("div", { class: "row" }, field(deskMessages.round, input(draft, "name", { maxlength: 60 })), field(messages.halfMinutes, input(draft, "half", { inputmode: "decimal", required: true }))),
      group(messages.afterADraw, choice(messages.afterADraw, draws, draft.draw, (draw) => (draft.draw = draw))),
      group(format(deskMessages.tables, { count: draft.rows.length }), blocks().map(block), hint(deskMessages.emptyRows)),
      el("div", { class: "sending" }, problem, submit(deskMessages.send)),
    );
  });
}
