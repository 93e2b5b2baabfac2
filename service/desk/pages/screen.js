// The big screen: the scores, the next matches, the standings and the bracket, as large as will fit, a page at a time.
// `?show=` with one of scores, next, standings or bracket keeps to those pages.

import { format } from "/pages/web/lib/catalogue.js";
import { el, fillIfChanged, setText } from "/pages/web/lib/dom.js";
import { onChange } from "/pages/web/lib/live.js";
import { bracket, matchCard, nameOf, roundName, standingsTable, waitingCard } from "./competition-views.js";
import { deskNoticesView, tableCard, tieBlock } from "./table-cards.js";
import { deskMessages, roundTitle } from "./tie.js";
import { rounds, subscribeToDesk, tables, tournament } from "./tournament.js";

const PAGE_MS = 10_000;
const SINGLES = 20; // to a screen
const TIES = 4;
const [GROUPS, ROWS, FIRST_MATCHES] = [6, 12, 8]; // groups to a screen, rows to a list, and matches down a bracket
const [LEAST_SCALE, SCALE_STEP] = [0.45, 0.05];
const CARD = { width: 17, height: 7.2 }; // in ems
const TIE = { width: 40, height: 15 };

// Splits a list into parts of nearly equal size, so that the last page is not left with one table.
function parts(all, most) {
  const size = Math.ceil(all.length / Math.ceil(all.length / most));
  return all.length ? Array.from({ length: Math.ceil(all.length / size) }, (_, n) => all.slice(n * size, (n + 1) * size)) : [];
}

// Each page has a `kind`, a `title`, the `size` of each of its items in ems, and `build`, which returns the items.
function scorePages() {
  const [{ competition }, idOf] = [tournament, ({ tie, pairing }) => tie ?? pairing];
  const present = competition?.rounds.findLast(({ matches }) => matches.some(({ pairing }) => pairing))?.matches.map(idOf);
  const earlier = new Set(competition?.rounds.flatMap(({ matches }) => matches.map(idOf)).filter((id) => id && !present.includes(id)));
  const all = rounds(tables().filter(({ pairing, tie, result, link }) => (pairing ? !(earlier.has(tie ?? pairing) && result.final) : link === "joined")));
  const shown = competition || all.some(({ name }) => name !== null) ? all.map((round) => (round.name === null ? inUse(round) : round)) : all;
  const page = (name, key, size, build) => ({ kind: "scores", title: roundTitle(name), key, size, build });
  return shown.flatMap(({ name, ties, singles }) => [
    ...parts(ties, TIES).map((some) => page(name, some, TIE, () => some.map(({ id, numbers }) => tieBlock(id, numbers.map((number) => tableCard(number)))))),
    ...parts(singles, SINGLES).map((some) => page(name, some, CARD, () => some.map((number) => tableCard(number)))),
  ]);
}

const fixed = (kind, title, size, items) => ({ kind, title, size, key: tournament.edition, build: () => items().map((node) => ({ node, draw() {} })) });

function nextPages(competition) {
  const toCome = ({ home, away, pairing, walkover }) => home !== null && away !== null && !pairing && !walkover;
  const number = competition.rounds.findIndex(({ matches }) => matches.some(toCome));
  const matches = competition.rounds[number]?.matches.filter((match) => toCome(match) || match.bye) ?? [];
  const title = () => format(deskMessages.waitingFor, { names: roundName(competition, number) });
  return parts(matches, SINGLES).map((some) => fixed("next", title(), CARD, () => some.map((match) => matchCard(competition, number, match))));
}

// The organiser's own pairings that wait for a table.
function waitingPages({ name, games }) {
  const title = format(deskMessages.waitingFor, { names: roundTitle(name) });
  return parts(games, SINGLES).map((some) => ({ ...fixed("next", title, CARD, () => some.map(waitingCard)), key: some }));
}

function standingsPages(competition) {
  const lists = competition.groups.flatMap((group) => parts(group.rows, ROWS).map((rows) => [group, rows]));
  const longest = Math.max(...lists.map(([, rows]) => rows.length));
  const size = { width: 25, height: 1.6 * longest + 2.6 };
  return parts(lists, longest > 6 ? 2 : GROUPS).map((some) => fixed("standings", deskMessages.competition.tabs.standings, size, () => some.map(([group, rows]) => standingsTable(competition, group, rows))));
}

function bracketPages(competition) {
  const { rounds, current } = competition;
  const start = rounds.findIndex(({ knock_out }) => knock_out);
  if (start < 0 || (current ?? start) < start) return [];
  const first = Math.max(start, Math.min(current ?? Infinity, rounds.length - 1 - Math.log2(FIRST_MATCHES)));
  const count = Math.min(rounds[first].matches.length, FIRST_MATCHES);
  const size = { width: 12 * (Math.log2(count) + 1), height: 3.3 * count + 2 };
  return Array.from({ length: rounds[first].matches.length / count }, (_, part) => fixed("bracket", deskMessages.competition.tabs.bracket, size, () => [bracket(competition, first, part * count, count)]));
}

function pages() {
  const { competition } = tournament;
  const all = [...scorePages(), ...tournament.desk.waiting.flatMap(waitingPages), ...(competition ? [nextPages, standingsPages, bracketPages].flatMap((build) => build(competition)) : [])];
  const chosen = all.filter(({ kind }) => kind === new URLSearchParams(location.search).get("show"));
  return chosen.length ? chosen : all;
}

const inUse = (round) => ({ ...round, singles: round.singles.filter((number) => ![null, "warm_up", "opening"].includes(tournament.tables.get(number).period)) });

// Sets the number of columns that allows the largest type. Then it shrinks the type until no name is cut.
let fitted;
function fit(count, { width, height }) {
  const names = [...overview.querySelectorAll("bdi, .standings tbody th")];
  const layout = JSON.stringify([count, width, overview.clientWidth, overview.clientHeight, names.map((each) => each.parentNode.textContent)]);
  if (layout === fitted) return;
  fitted = layout;
  const size = (columns) => Math.min(overview.clientWidth / columns / width, overview.clientHeight / Math.ceil(count / columns) / height);
  const columns = Array.from({ length: count }, (_, n) => n + 1).reduce((best, each) => (size(each) > size(best) ? each : best));
  overview.style.setProperty("--columns", columns);
  for (let scale = 1; scale >= LEAST_SCALE; scale -= SCALE_STEP) {
    overview.style.fontSize = `${Math.floor(scale * size(columns))}px`;
    if (names.every((each) => each.scrollWidth <= each.clientWidth)) break;
  }
}

const [title, pageNumber, overview, notices] = [el("h1"), el("p"), el("main", { id: "rounds" }), deskNoticesView()];
document.title = `${deskMessages.bigScreen} · flickref`;
document.body.append(el("header", { id: "top" }, title, pageNumber), notices.node, overview);

let drawn = [];
onChange(() => {
  notices.draw();
  if (!tournament.desk) return;
  const [all, { competition }] = [pages(), tournament];
  const place = Math.floor(performance.now() / PAGE_MS) % all.length;
  const page = all[place] ?? { title: deskMessages.noTables, build: () => [] };
  const winner = competition?.winner && format(deskMessages.wins, { team: nameOf(competition, competition.winner) });
  setText(title, [competition?.settings.name, page.title, winner].filter(Boolean).join(" · ") || "flickref");
  setText(pageNumber, all.length > 1 ? format(deskMessages.page, { number: place + 1, total: all.length }) : "");
  fillIfChanged(overview, [page.kind, place, page.key], () => (drawn = page.build()).map(({ node }) => node));
  for (const part of drawn) part.draw();
  if (drawn.length) fit(drawn.length, page.size);
});
subscribeToDesk();
