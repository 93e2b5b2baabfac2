// The desk's page: every table, by round.

import { card, hallNotices, tieBlock } from "./cards.js";
import { followHall, hall, ills, rounds, running, tables } from "./hall.js";
import { openPairings } from "./pairings.js";
import { openResults } from "./results.js";
import { isOrganiser, openSignIn, signInFromAddress } from "./roles.js";
import { openTable } from "./table-panel.js";
import { tieActions } from "./tie-actions.js";
import { roundTitle, tableList, words } from "./tie.js";
import { tapId } from "/pages/web/lib/api.js";
import { format, otherLanguages } from "/pages/web/lib/catalogue.js";
import { button, el, fill, refill } from "/pages/web/lib/dom.js";
import { onChange } from "/pages/web/lib/live.js";
import { prefer } from "/pages/web/lib/prefs.js";
import { request, steadied, toastView } from "/pages/web/lib/taps.js";
import { language, say, table as visitor } from "/pages/web/lib/words.js";
import { close, group, hint, keys, open, panelView } from "/pages/web/panels/panel.js";

const CROWDED = 24; // tables. More are drawn smaller, so that a laptop shows 64

say.noAnswer = words.noAnswer;
document.title = `${words.title} · flickref`;

function openCodes() {
  open("codes", words.addTables, () => {
    const codes = el("div", { class: "group" });
    const qr = (src, alt) => el("img", { class: "qr", src, alt });
    const show = (got) => [
      group(words.tablesCode, el("p", { class: "pin", id: "code" }, got.tables), hint(words.codeHint), got.address.includes("//127.") && hint(say.loopbackOnly)),
      el(
        "div",
        { class: "columns" },
        group(words.forReferees, qr(got.referee, words.forReferees), el("p", { class: "pin" }, `${say.pin} ${got.pin.slice(0, 4)} ${got.pin.slice(4)}`), hint(words.refereesHint)),
        group(words.bigScreen, qr(got.screen, words.bigScreen), el("p", {}, `${got.address}screen`)),
      ),
    ];
    request("GET", "/codes").then((got) => got && fill(codes, show(got)));
    return codes;
  });
}

function startKeys(numbers) {
  const all = numbers.map((number) => hall.tables.get(number));
  return ["first_half", "second_half"].flatMap((period) => {
    const before = ({ period: now, waiting, by_hand }) => !by_hand && (waiting || now === "warm_up" || (period === "second_half" && now === "first_half"));
    const ready = all.filter(({ awaits }) => awaits === period).length;
    const behind = all.filter((table) => before(table) && table.awaits !== period).map(({ number }) => number);
    return ready ? [{ period, ready, behind }] : [];
  });
}

const start = steadied(async (period, numbers) => (await request("POST", "/start", { tap: tapId(), period, tables: numbers })) && close());

function startKey(numbers, { period, ready, behind }) {
  const values = { period: say.periods[period].toLowerCase(), count: ready, ready, total: ready + behind.length };
  const label = format(behind.length ? words.startOnSome : words.startOnAll, values);
  const go = () => start(period, numbers);
  const confirm = () => open("start", label, () => [el("p", {}, format(words.notAllReady, tableList(behind))), keys(button(words.startAnyway, go, { class: "primary" }), button(say.cancel, close))]);
  return button(label, behind.length ? confirm : go, { class: !behind.length && "primary", value: period });
}

function roundBlock({ name, ties, singles, numbers }) {
  const cards = (each) => each.map((number) => card(number, openTable));
  const [blocks, alone, starts] = [ties.map(({ id, numbers }) => tieBlock(id, cards(numbers), tieActions)), cards(singles), el("div", { class: "actions" })];
  const head = el("header", {}, el("h2", {}, name === null ? words.noRound : roundTitle(name) || words.round), starts);
  const node = el("section", { class: "round" }, head, blocks.map((each) => each.node), el("div", { class: "tables" }, alone.map((each) => each.node)));
  function draw() {
    for (const part of [...blocks, ...alone]) part.draw();
    const due = isOrganiser() ? startKeys(numbers) : [];
    refill(starts, due, () => due.map((each) => startKey(numbers, each)));
  }
  return { node, draw };
}

function counts() {
  const all = tables();
  const [waiting, troubled] = [all.reduce((sum, table) => sum + table.disputes.length, 0), all.filter((table) => ills(table)[0]?.[1]).length];
  return [
    ["", format(words.tables, { count: all.length })],
    ["", format(words.playing, { count: all.filter(running).length })],
    waiting && ["dispute", format(words.disputes, { count: waiting })],
    troubled && ["grave", format(words.troubled, { count: troubled })],
  ].filter(Boolean);
}

// In a large hall, the table that needs someone may be out of sight.
let shown = 0;
function showNext(tone) {
  const found = floor.querySelectorAll(tone === "grave" ? '[data-health="grave"]' : '[data-disputed="true"]');
  found[shown++ % found.length]?.focus();
}

function switchLanguage(code) {
  prefer({ language: code });
  location.assign(location.pathname);
}

const [summary, floor, notices] = [el("p", { id: "summary" }), el("div", { id: "floor" }), hallNotices()];
const menu = el(
  "div",
  { class: "actions" },
  isOrganiser() ? [button(words.pairings, () => openPairings()), button(words.addTables, openCodes)] : button(words.signIn, () => openSignIn(visitor.role ? "organiser" : "referee")),
  button(words.results, openResults),
  el("a", { class: "button", href: `/screen?lang=${language}`, target: "_blank" }, words.bigScreen),
  otherLanguages(language).map((code) => button(code.toUpperCase(), () => switchLanguage(code), { "aria-label": say.language })),
);
document.body.append(el("header", { id: "top" }, el("h1", {}, words.title), summary, menu), notices.node, el("main", {}, floor, panelView, toastView));

let blocks = [];
onChange(() => {
  notices.draw();
  if (!hall.desk) return;
  const [layout, figures] = [rounds(), counts()];
  const nothing = () => el("div", { id: "empty" }, el("p", {}, words.noTables), isOrganiser() && button(words.addTables, openCodes, { class: "primary" }));
  refill(floor, layout, () => ((blocks = layout.map(roundBlock)).length ? blocks.map(({ node }) => node) : nothing()));
  refill(summary, figures, () => figures.map(([tone, text]) => (tone ? button(text, () => showNext(tone), { class: tone }) : el("span", {}, text))));
  floor.classList.toggle("crowded", hall.tables.size > CROWDED);
  for (const block of blocks) block.draw();
});
window.addEventListener("hashchange", signInFromAddress);
followHall();
signInFromAddress();
