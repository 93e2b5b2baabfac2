// The next round's pairings, typed or loaded from a CSV. What is typed outlasts the panel, until it is sent.

import { ask, Declined, tapId } from "/pages/web/lib/api.js";
import { format } from "/pages/web/lib/catalogue.js";
import { button, choice, el, field, fill } from "/pages/web/lib/dom.js";
import { prefer, prefs } from "/pages/web/lib/prefs.js";
import { steadied, toast, whyNot } from "/pages/web/lib/taps.js";
import { say, TEAMS, today } from "/pages/web/lib/words.js";
import { close, form, group, hint, open, submit } from "/pages/web/panels/panel.js";
import { rounds, tables } from "./hall.js";
import { words } from "./tie.js";

const FOUR = 4;
const LARGEST_BYTES = 262_144;

let draft = null;

const fours = (rows) => Array.from({ length: Math.ceil(rows.length / FOUR) }, (_, n) => rows.slice(n * FOUR, (n + 1) * FOUR));
const typed = (row, name) => row[name]?.trim() || null;

function nextName() {
  const numbered = rounds().map(({ name }) => /^(\D*)(\d+)$/.exec(name ?? "")).filter(Boolean);
  const last = numbered.sort((one, other) => other[2] - one[2])[0];
  return last ? `${last[1]}${Number(last[2]) + 1}` : format(words.roundName, { number: 1 });
}

const blank = () => ({ kind: "singles", half: "15", draw: "stands", ...prefs.round, name: nextName(), rows: [], file: [], tap: tapId() });

// Rows are shown in blocks: a team match's four, or all the rest together.
function blocks() {
  if (draft.kind === "singles") return [draft.rows];
  if (!draft.file.length) return fours(draft.rows);
  const found = new Map();
  for (const row of draft.rows) found.set(row.block, [...(found.get(row.block) ?? []), row]);
  return [...found].flatMap(([block, rows]) => (block ? [rows] : fours(rows)));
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
  const fault = alone ? format(words.bothPlayers, { table: alone.table }) : nameless ? format(words.bothTeams, { table: nameless.table }) : !played.length && words.noPairings;
  return [played, fault];
}

function take({ name, games }) {
  const rows = games.map((game) => ({ ...game, block: game.home_team || game.away_team ? JSON.stringify([game.home_team, game.away_team]) : "" }));
  Object.assign(draft, { name: name ?? draft.name, rows, kind: rows.some(({ block }) => block) ? "teams" : "singles" });
  openPairings();
  toast(format(words.loaded, { count: games.length }));
}

async function load(file, complain) {
  if (file.size > LARGEST_BYTES) return complain(words.tooLarge);
  try {
    const response = await fetch("/api/v1/pairings", { method: "POST", body: file });
    const answer = await response.json();
    if (!response.ok) return complain(whyNot(answer));
    draft.file = answer;
    take(answer.find(({ name }) => name === draft.name) ?? answer[0]);
  } catch {
    complain(say.noAnswer);
  }
}

const input = (holder, name, attributes) => el("input", { value: holder[name], autocomplete: "off", oninput: ({ target }) => (holder[name] = target.value), ...attributes });

function block(rows) {
  const named = (holder, name, label, placeholder) => input(holder, name, { maxlength: 60, "aria-label": label, placeholder, name });
  const line = (row) => [
    input(row, "table", { type: "number", min: 1, max: 128, required: true, "aria-label": words.table }),
    TEAMS.map((team) => named(row, team, `${format(say.table, { number: row.table })}, ${say.teams[team]}`, say.teams[team])),
  ];
  const labels = { home: words.homeTeam, away: words.awayTeam };
  const teams = draft.kind === "teams" && [el("span"), TEAMS.map((team) => named(rows[0], `${team}_team`, labels[team], labels[team]))];
  return el("div", { class: "pairings" }, el("div", { class: "teams" }, teams), rows.map((row) => el("div", {}, line(row))));
}

export function openPairings() {
  draft ??= blank();
  if (!draft.file.length) for (const { number } of tables()) if (!draft.rows.some(({ table }) => Number(table) === number)) draft.rows.push({ table: number });
  open("pairings", words.pairings, () => {
    const problem = el("div", { id: "problem", role: "alert" });
    const complain = (text, ...more) => fill(problem, el("div", { class: "notice" }, el("span", {}, text), more)).scrollIntoView({ block: "nearest" });
    const send = steadied(async (cut_short) => {
      const [played, fault] = games();
      if (fault) return complain(fault);
      const { tap, name, half, draw, kind, file } = draft;
      try {
        await ask("POST", "/rounds", { tap, name, half_minutes: half, draw, date: today(), games: played, cut_short });
      } catch (error) {
        if (!(error instanceof Declined)) throw error;
        return complain(whyNot(error), error.reason === "unfinished" && button(words.cutShort, () => send(true)));
      }
      prefer({ round: { kind, half, draw } });
      const next = file[file.findIndex((round) => round.name === name) + 1];
      draft = null;
      if (next && file.length > 1) {
        draft = { ...blank(), file };
        take(next);
      }
      close();
      toast(format(words.sent, { count: played.length }));
    });
    const picker = el("input", { type: "file", accept: ".csv,.tsv,.txt", hidden: true, onchange: () => load(picker.files[0], complain).then(() => (picker.value = "")) });
    const loading = group(null, el("div", { class: "row" }, choice(words.pairings, words.roundKinds, draft.kind, (kind) => openPairings((draft.kind = kind))), button(words.loadCsv, () => picker.click()), button(words.clear, () => openPairings((draft = null))), picker), hint(words.csvHint));
    const ofFile = Object.fromEntries(draft.file.map(({ name }, n) => [n, name ?? "–"]));
    const draws = draft.kind === "teams" ? words.teamDraws : say.draws;
    return form(
      () => send(false),
      loading,
      draft.file.length > 1 && group(words.round, choice(words.round, ofFile, draft.file.findIndex(({ name }) => name === draft.name), (n) => take(draft.file[n]))),
      el("div", { class: "row" }, field(words.round, input(draft, "name", { maxlength: 60 })), field(say.halfMinutes, input(draft, "half", { inputmode: "decimal", required: true }))),
      group(say.afterADraw, choice(say.afterADraw, draws, draft.draw, (draw) => (draft.draw = draw))),
      group(format(words.tables, { count: draft.rows.length }), blocks().map(block), hint(words.emptyRows)),
      el("div", { class: "sending" }, problem, submit(words.send)),
    );
  });
}
