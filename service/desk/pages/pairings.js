// The Pairings panel: the next round, typed or loaded from a spreadsheet.

import { debounced, request, toast } from "/pages/web/lib/actions.js";
import { format } from "/pages/web/lib/catalogue.js";
import { button, choice, el, field, setText } from "/pages/web/lib/dom.js";
import { askFirst } from "/pages/web/lib/question.js";
import { messages, TEAMS, today } from "/pages/web/lib/text.js";
import { close, form, group, hint, open, submit } from "/pages/web/panels/panel.js";
import { afterSending, altersOthers, blocks, clearDraft, draft, dueNow, fitToHall, followDesk, games, isFilled, laterGames, matches, playsTwice, prepareDraft, useRound, useRounds, useWaiting } from "./pairings-draft.js";
import { problemArea } from "./problem-area.js";
import { spreadsheetButton } from "./spreadsheet-preview.js";
import { deskMessages, roundTitle, tableList } from "./tie.js";
import { tournament } from "./tournament.js";
import { waitingRound } from "./waves.js";

async function useFile({ rounds }) {
  const sent = ((await request("GET", "/results")) ?? []).filter(({ deleted }) => !deleted).map(({ sheet }) => sheet);
  useRounds(rounds, [...sent, ...tournament.desk.waiting.flatMap(({ games }) => games)]);
  openPairings();
  toast(format(deskMessages.loaded, { count: draft.rows.length }));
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
  prepareDraft();
  open("pairings", deskMessages.pairings, ({ watch }) => {
    const problem = problemArea();
    // `agreed` has the organiser's answers to the questions asked so far.
    const send = debounced(async (agreed) => {
      const [played, fault] = games();
      if (fault) return problem.show(fault);
      if (altersOthers(played)) return problem.show(deskMessages.waitsOnOtherTerms);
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
    const loading = group(null, el("div", { class: "row" }, kinds, spreadsheetButton("pairings", useFile, openPairings), button(deskMessages.clear, () => openPairings(clearDraft()))), hint(deskMessages.csvHint));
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
