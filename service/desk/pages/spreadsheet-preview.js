// The preview of a spreadsheet, in which the organiser says what its columns are and which encoding it has.

import { errorText, toast } from "/pages/web/lib/actions.js";
import { format } from "/pages/web/lib/catalogue.js";
import { button, el, field, fill } from "/pages/web/lib/dom.js";
import { language, messages } from "/pages/web/lib/text.js";
import { group, hint, open } from "/pages/web/panels/panel.js";
import { competitionWords } from "./competition-views.js";
import { deskMessages, roundTitle } from "./tie.js";

const MAX_FILE_BYTES = 1_048_576;

export function select(label, options, chosen, onChoose) {
  const option = ([value, text]) => el("option", { value, selected: value === String(chosen ?? "") }, text);
  return el("select", { "aria-label": label, onchange: ({ target }) => onChoose(target.value) }, options.map(option));
}

async function read(content, data, said) {
  try {
    const response = await fetch(`/api/v1/previews/${content}?${new URLSearchParams(said)}`, { method: "POST", body: data });
    const answer = await response.json();
    if (response.ok) return answer;
    toast(errorText(answer), true);
  } catch {
    toast(messages.noAnswer, true);
  }
  return null;
}

function summary({ rounds, entries }, content) {
  const game = ({ table, home, away }) => el("li", {}, `${format(messages.table, { number: table })}: `, el("bdi", {}, home), " – ", el("bdi", {}, away));
  const entry = ({ name, club }, n) => el("li", {}, `${n + 1}. `, el("bdi", {}, name), club && el("small", {}, ` ${club}`));
  const round = ({ name, games, byes }) => group(roundTitle(name) ?? deskMessages.pairings, el("ol", { class: "read" }, games.map(game)), byes.length > 0 && hint(format(deskMessages.byes, { names: byes.join(", ") })));
  return [rounds.map(round), entries.length > 0 && group(format(competitionWords(content === "teams").entryCount, { count: entries.length }), el("ol", { class: "read" }, entries.map(entry)))];
}

function openPreview(content, name, data, onUse, back) {
  const body = el("div", { class: "group preview" });
  let [said, shown] = [{}, null];

  // The controls wait for the answer, since each acts on the list that is shown. A change that gets none is taken back.
  async function refresh(changes) {
    const asked = { ...said, ...changes };
    if ("sheet" in changes) delete asked.columns;
    for (const control of body.querySelectorAll("select, button")) control.disabled = true;
    const found = await read(content, data, asked);
    if (found) [said, shown] = [asked, found];
    if (shown) fill(body, build(shown));
  }

  function build(found) {
    const { encoding, spellings, sheets, sheet, rows, columns, problem, warnings } = found;
    const undecided = !said.encoding && problem && !rows.length; // the usual encoding was not taken, but may be chosen
    const meanings = [["", deskMessages.preview.unused], ...Object.entries(deskMessages.preview.columns[content])];
    // A meaning that is given to one column is taken from any other that had it.
    const setColumn = (n) => (meaning) => refresh({ columns: columns.map((was, m) => (m === n ? meaning : was === meaning ? "" : (was ?? ""))).join(",") });
    const heading = (meaning, n) => el("th", {}, select(format(deskMessages.preview.column, { number: n + 1 }), meanings, meaning, setColumn(n)));
    const row = (cells) => el("tr", {}, cells.map((cell, n) => el("td", { class: !columns[n] && "unused" }, cell)));
    const chooser = (label, options, chosen, key) => field(label, select(label, options, chosen, (value) => refresh({ [key]: value })));
    return [
      sheets.length > 1 && chooser(deskMessages.preview.sheet, Object.entries(sheets), sheet, "sheet"),
      encoding && chooser(deskMessages.preview.encoding, [...(undecided ? [["", "–"]] : []), ...Object.entries(deskMessages.preview.encodings)], undecided ? "" : encoding, "encoding"),
      !undecided && spellings.length > 0 && el("p", { class: "notice" }, format(deskMessages.preview.encodingHint, { words: spellings.join(", ") })),
      rows.length > 0 && [hint(deskMessages.preview.hint), el("div", { class: "cells" }, el("table", {}, el("thead", {}, el("tr", {}, columns.map(heading))), el("tbody", {}, rows.map(row))))],
      problem && el("p", { class: "notice grave", role: "alert" }, problem[language]),
      el("ul", { class: "findings" }, warnings.map((words) => el("li", { class: "bad" }, words[language]))),
      ...summary(found, content),
      el("div", { class: "sending" }, button(deskMessages.preview.use, () => onUse(found), { class: "primary", disabled: Boolean(problem) })),
    ];
  }
  open("preview", name, () => body, { back });
  refresh({});
}

// Returns a key that asks for a file and previews it. `content` is "pairings", "entries" or "teams".
export function spreadsheetButton(content, onUse, back) {
  async function chosen({ target }) {
    const [file] = target.files;
    if (file?.size > MAX_FILE_BYTES) toast(deskMessages.tooLarge, true);
    else if (file) openPreview(content, file.name, await file.arrayBuffer(), onUse, back);
    target.value = "";
  }
  const picker = el("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx", hidden: true, onchange: chosen });
  return [button(deskMessages.loadSpreadsheet, () => picker.click()), picker];
}
