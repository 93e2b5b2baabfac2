// The desk's page: every table, by round.

import { debounced, request, toastView } from "/pages/web/lib/actions.js";
import { tapId } from "/pages/web/lib/api.js";
import { format, otherLanguages } from "/pages/web/lib/catalogue.js";
import { button, el, fill, fillIfChanged } from "/pages/web/lib/dom.js";
import { onChange } from "/pages/web/lib/live.js";
import { savePrefs } from "/pages/web/lib/prefs.js";
import { language, messages } from "/pages/web/lib/text.js";
import { buttonRow, close, group, hint, open, panelView } from "/pages/web/panels/panel.js";
import { competitionStrip, openCompetition } from "./competition-panel.js";
import { openPairings, openWaiting } from "./pairings.js";
import { openResult } from "./result-panel.js";
import { openResults } from "./results.js";
import { isOrganiser, openSignIn, signInFromAddress } from "./sign-in.js";
import { deskNoticesView, tableCard, tieBlock } from "./table-cards.js";
import { openTable } from "./table-panel.js";
import { tieActions } from "./tie-actions.js";
import { deskMessages, roundSheetsLink, roundTitle, tableList } from "./tie.js";
import { problems, rounds, running, subscribeToDesk, tables, tournament } from "./tournament.js";

const CROWDED = 24; // tables. More are drawn smaller, so that a laptop shows 64

messages.noAnswer = deskMessages.noAnswer;
document.title = `${deskMessages.title} · flickref`;

function openCodes() {
  open("codes", deskMessages.addTables, () => {
    const codes = el("div", { class: "group" });
    const qr = (src, alt) => el("img", { class: "qr", src, alt });
    const show = (result) => [
      group(deskMessages.tablesCode, el("p", { class: "pin", id: "code" }, result.tables), hint(deskMessages.codeHint), result.address.includes("//127.") && hint(messages.loopbackOnly)),
      el(
        "div",
        { class: "columns" },
        group(deskMessages.forReferees, qr(result.referee, deskMessages.forReferees), el("p", { class: "pin" }, `${messages.pin} ${result.pin.slice(0, 4)} ${result.pin.slice(4)}`), hint(deskMessages.refereesHint)),
        group(deskMessages.bigScreen, qr(result.screen, deskMessages.bigScreen), el("p", {}, `${result.address}screen`)),
      ),
    ];
    request("GET", "/codes").then((result) => result && fill(codes, show(result)));
    return codes;
  });
}

function periodsToStart(numbers) {
  const all = numbers.map((number) => tournament.tables.get(number)).filter(({ link }) => link === "joined");
  return ["first_half", "second_half"].flatMap((period) => {
    const before = ({ period: now, waiting, result }) => !result?.final && (waiting || now === "warm_up" || (period === "second_half" && now === "first_half"));
    const ready = all.filter(({ awaits }) => awaits === period).length;
    const behind = all.filter((table) => before(table) && table.awaits !== period).map(({ number }) => number);
    return ready ? [{ period, ready, behind }] : [];
  });
}

const start = debounced(async (period, numbers) => (await request("POST", "/start", { tap: tapId(), period, tables: numbers })) && close());

function startButton(numbers, { period, ready, behind }) {
  const values = { period: messages.periods[period].toLowerCase(), count: ready, ready, total: ready + behind.length };
  const label = format(behind.length ? deskMessages.startOnSome : deskMessages.startOnAll, values);
  const go = () => start(period, numbers);
  const confirm = () => open("start", label, () => [el("p", {}, format(deskMessages.notAllReady, tableList(behind))), buttonRow(button(deskMessages.startAnyway, go, { class: "primary" }), button(messages.cancel, close))]);
  return button(label, behind.length ? confirm : go, { class: !behind.length && "primary", value: period });
}

function roundBlock({ name, ties, singles, numbers }) {
  const cards = (each) => each.map((number) => tableCard(number, openTable));
  const [blocks, alone, starts] = [ties.map(({ id, numbers }) => tieBlock(id, cards(numbers), tieActions)), cards(singles), el("div", { class: "actions" })];
  const head = el("header", {}, el("h2", {}, name === null ? deskMessages.noRound : roundTitle(name) || deskMessages.round), starts, name !== null && roundSheetsLink(name));
  const node = el("section", { class: "round" }, head, blocks.map((each) => each.node), el("div", { class: "tables" }, alone.map((each) => each.node)));
  function draw() {
    for (const part of [...blocks, ...alone]) part.draw();
    const due = isOrganiser() ? periodsToStart(numbers) : [];
    fillIfChanged(starts, due, () => due.map((each) => startButton(numbers, each)));
  }
  return { node, draw };
}

function counts() {
  const all = tables();
  const [waiting, troubled] = [all.reduce((sum, table) => sum + (table.link === "joined" ? table.disputes.length : 0), 0), all.filter((table) => problems(table)[0]?.[1]).length];
  return [
    ["", format(deskMessages.tables, { count: all.length })],
    ["", format(deskMessages.playing, { count: all.filter(running).length })],
    waiting && ["dispute", format(deskMessages.disputes, { count: waiting })],
    troubled && ["grave", format(deskMessages.troubled, { count: troubled })],
    ...(isOrganiser() ? tournament.desk.waiting : []).map(({ name, games }) => ["held", format(deskMessages.heldBack, { count: games.length }), name]),
    tournament.desk.disputed.length && ["differs", format(deskMessages.resultsDiffer, { count: tournament.desk.disputed.length })],
  ].filter(Boolean);
}

// Focuses the next table that needs attention. With many tables, it may be off the screen.
let shown = 0;
function showNext(tone, round) {
  if (tone === "held") return openWaiting(round);
  if (tone === "differs") return openResult(tournament.desk.disputed[0]);
  const found = overview.querySelectorAll(tone === "grave" ? '[data-health="grave"]' : '[data-disputed="true"]');
  found[shown++ % found.length]?.focus();
}

function switchLanguage(code) {
  savePrefs({ language: code });
  location.assign(location.pathname);
}

const understood = () => button(messages.understood, () => request("POST", "/losses/acknowledge"));
const lossNotices = () => (isOrganiser() ? tournament.desk.losses.map((words) => [words[language], understood]) : []);

const [summary, overview, notices, strip] = [el("p", { id: "summary" }), el("div", { id: "rounds" }), deskNoticesView(lossNotices), competitionStrip()];
const menu = el(
  "div",
  { class: "actions" },
  button(deskMessages.competition.title, () => openCompetition()),
  isOrganiser() ? [button(deskMessages.pairings, () => openPairings()), button(deskMessages.addTables, openCodes)] : button(deskMessages.signIn, openSignIn),
  button(deskMessages.results, () => openResults()),
  el("a", { class: "button", href: `/screen?lang=${language}`, target: "_blank" }, deskMessages.bigScreen),
  otherLanguages(language).map((code) => button(code.toUpperCase(), () => switchLanguage(code), { "aria-label": messages.language })),
);
document.body.append(el("header", { id: "top" }, el("h1", {}, deskMessages.title), summary, menu), notices.node, strip.node, el("main", {}, overview, panelView, toastView));

let blocks = [];
onChange(() => {
  notices.draw();
  if (!tournament.desk) return;
  strip.draw();
  const [layout, totals] = [rounds(), counts()];
  const nothing = () => el("div", { id: "empty" }, el("p", {}, deskMessages.noTables), isOrganiser() && button(deskMessages.addTables, openCodes, { class: "primary" }), hint(deskMessages.noTablesHint));
  fillIfChanged(overview, layout, () => ((blocks = layout.map(roundBlock)).length ? blocks.map(({ node }) => node) : nothing()));
  fillIfChanged(summary, totals, () => totals.map(([tone, text, round]) => (tone ? button(text, () => showNext(tone, round), { class: tone }) : el("span", {}, text))));
  overview.classList.toggle("crowded", tournament.tables.size > CROWDED);
  for (const block of blocks) block.draw();
});
window.addEventListener("hashchange", signInFromAddress);
subscribeToDesk();
signInFromAddress();
