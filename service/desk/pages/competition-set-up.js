// The panel that sets up the competition: its entries and their seeding, its system, and the hall's tables.

import { request, toast } from "/pages/web/lib/actions.js";
import { tapId } from "/pages/web/lib/api.js";
import { format } from "/pages/web/lib/catalogue.js";
import { button, choice, el, field, fill } from "/pages/web/lib/dom.js";
import { messages } from "/pages/web/lib/text.js";
import { buttonRow, close, form, group, hint, open, submit } from "/pages/web/panels/panel.js";
import { competitionWords } from "./competition-views.js";
import { problemArea } from "./problem-area.js";
import { select, spreadsheetButton } from "./spreadsheet-preview.js";
import { deskMessages, TABLES_PER_TIE } from "./tie.js";
import { tables, tournament } from "./tournament.js";

const USUAL_GROUP = 4; // players
const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];

let unsaved = null; // a new competition's draft, kept when the panel closes

export function settingsOf({ settings: { id, ...settings } }) {
  return JSON.parse(JSON.stringify(settings));
}

// Returns the figures that suit the entries, for those that the organiser has not typed.
function suggested({ system, teams, entries }) {
  const chosenGroups = Math.max(0, ...entries.map(({ group }) => (group ?? -1) + 1));
  const groups = chosenGroups || Math.max(Math.floor(entries.length / USUAL_GROUP), 1);
  const joined = tables().filter(({ link }) => link === "joined").length;
  return { groups, swiss_rounds: Math.max(Math.ceil(Math.log2(entries.length || 1)), 1), qualifiers: system === "groups" && groups > 1 ? 2 : 0, tables: Math.max(joined, Math.max(Math.floor(entries.length / 3), 1) * (teams ? TABLES_PER_TIE : 1)), half_minutes: 15 };
}

const listKind = ({ teams }) => (teams ? "teams" : "entries");

function shuffle(entries) {
  const lots = new Map(entries.map((entry) => [entry, Math.random()]));
  entries.sort((one, other) => lots.get(one) - lots.get(other));
}

function entryRow(draft, entry, started, changed) {
  const place = draft.entries.indexOf(entry);
  const text = (name, label) => el("input", { value: entry[name], maxlength: 60, required: name === "name", autocomplete: "off", placeholder: label, "aria-label": `${label} ${place + 1}`, oninput: ({ target }) => (entry[name] = target.value) });
  const fixed = started && entry.id !== undefined;
  const move = ({ target }) => changed(draft.entries.splice(Math.max(target.valueAsNumber - 1 || 0, 0), 0, ...draft.entries.splice(place, 1)));
  const seed = el("input", { type: "number", value: place + 1, disabled: started, "aria-label": `${deskMessages.competition.seed} ${place + 1}`, onchange: move });
  const groups = [["", "–"], ...Object.entries(LETTERS.slice(0, Math.max(draft.groups ?? suggested(draft).groups, (entry.group ?? 0) + 1)))];
  const withdraw = () => changed((entry.withdrawn = !entry.withdrawn));
  return el(
    "li",
    {},
    seed,
    text("name", deskMessages.preview.columns[listKind(draft)].name),
    text("club", deskMessages.preview.columns.entries.club),
    !started && draft.system === "groups" && select(deskMessages.preview.columns.entries.group, groups, entry.group, (value) => (entry.group = value === "" ? null : Number(value))),
    fixed ? button(entry.withdrawn ? deskMessages.competition.withdrawn : deskMessages.competition.withdraw, withdraw, { "aria-pressed": String(entry.withdrawn) }) : button("✕", () => changed(draft.entries.splice(place, 1)), { "aria-label": format(deskMessages.competition.removeEntry, { name: entry.name }) }),
  );
}

function openClosing(back) {
  const end = async () => (await request("DELETE", "/competition")) && close();
  open("competition", deskMessages.competition.close, () => [hint(deskMessages.competition.closeHint), buttonRow(button(deskMessages.competition.close, end, { class: "danger" }), button(messages.cancel, back))], { back });
}

// `done` opens the panel that shows the competition.
export function openSetUp(done, draft = tournament.competition ? settingsOf(tournament.competition) : (unsaved ??= { system: "groups", teams: false, entries: [], draw: "sudden_death", referees: true })) {
  const [reopen, { competition }] = [() => openSetUp(done, draft), tournament];
  const [started, words] = [Boolean(competition?.started), competitionWords(draft.teams)];
  const [problem, figures, list, count] = [problemArea(), el("div", { class: "group" }), el("ol", { class: "entries" }), el("span")];
  const values = () => ({ ...suggested(draft), ...draft });
  const typed = (name, attributes) => el("input", { name, value: values()[name], autocomplete: "off", oninput: ({ target }) => (draft[name] = target.value), ...attributes });
  const number = (name, label, min, more) => field(label, typed(name, { type: "number", min, max: 128, required: true, ...more }));
  const drawEntries = () => fill(list, draft.entries.map((entry) => entryRow(draft, entry, started, draw)));

  function draw() {
    const { stands, ...decisive } = draft.teams ? deskMessages.teamDraws : messages.draws;
    const { system } = draft;
    fill(count, format(words.entryCount, { count: draft.entries.length }));
    drawEntries();
    fill(
      figures,
      hint(words.systemHints[system]),
      el(
        "div",
        { class: "row" },
        system === "groups" && number("groups", words.groups, 1, { disabled: started, onchange: drawEntries }),
        system === "swiss" && number("swiss_rounds", words.swissRounds, 1, { max: 20 }),
        system !== "knock_out" && number("qualifiers", words.qualifiers[system], 0, { max: 64 }),
      ),
      el("div", { class: "row" }, number("tables", words.tables, 1), field(messages.halfMinutes, typed("half_minutes", { inputmode: "decimal", required: true }))),
      hint(words.tablesHint),
      group(words.knockOutDraw, choice(words.knockOutDraw, decisive, draft.draw, (value) => (draft.draw = value))),
      group(words.referees, choice(words.referees, words.refereeChoices, draft.referees, (value) => (draft.referees = value === "true"))),
    );
  }

  function add() {
    if (newName.value.trim()) draw(draft.entries.push({ name: newName.value.trim() }));
    newName.value = "";
  }
  const onkeydown = (event) => event.key === "Enter" && add(event.preventDefault());
  const newName = el("input", { maxlength: 60, autocomplete: "off", placeholder: words.addEntry, "aria-label": words.addEntry, onkeydown });

  async function save() {
    add();
    if (!(await problem.attempt("PUT", "/competition", { ...values(), tap: tapId() }))) return;
    unsaved = null;
    done();
    toast(messages.saved);
  }
  const useFile = ({ entries }) => reopen((draft.entries = entries));
  draw();
  const content = form(
    save,
    field(words.name, typed("name", { maxlength: 60 })),
    !started && choice(words.kind, deskMessages.roundKinds, draft.teams ? "teams" : "singles", (kind) => reopen((draft.teams = kind === "teams"))),
    group(
      count,
      !started && el("div", { class: "row" }, spreadsheetButton(listKind(draft), useFile, reopen), button(words.drawLots, () => draw(shuffle(draft.entries)))),
      hint(started ? words.startedHint : words.entriesHint),
      list,
      (!started || draft.system === "swiss") && el("div", { class: "row adding" }, newName, button(words.add, add)),
    ),
    group(words.system, !started && choice(words.system, words.systems, draft.system, (system) => draw(Object.assign(draft, { system }), delete draft.qualifiers)), figures),
    competition && buttonRow(button(`${words.close}…`, () => openClosing(reopen))),
    el("div", { class: "sending" }, problem.node, submit(competition ? messages.save : words.create)),
  );
  open("competition", words.setUp, () => content, { back: competition && (() => done()) });
}
