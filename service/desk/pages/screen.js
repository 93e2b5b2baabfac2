// The big screen: every score, as large as will fit. If there are too many for one screen, it cycles through pages.

import { format } from "/pages/web/lib/catalogue.js";
import { el, fillIfChanged, setText } from "/pages/web/lib/dom.js";
import { onChange } from "/pages/web/lib/live.js";
import { deskNoticesView, tableCard, tieBlock } from "./table-cards.js";
import { deskMessages, roundTitle } from "./tie.js";
import { rounds, subscribeToDesk, tournament } from "./tournament.js";

const PAGE_MS = 10_000;
const SINGLES = 20; // to a screen
const TIES = 4;
const CARD = { width: 17, height: 7.2 }; // in ems
const TIE = { width: 40, height: 15 };

// Splits a list into parts of nearly equal size, so that the last page is not left with one table.
function parts(all, most) {
  const size = Math.ceil(all.length / Math.ceil(all.length / most));
  return all.length ? Array.from({ length: Math.ceil(all.length / size) }, (_, n) => all.slice(n * size, (n + 1) * size)) : [];
}

function screens() {
  const all = rounds();
  const shown = all.some(({ name }) => name !== null) ? all.map((round) => (round.name === null ? inUse(round) : round)) : all;
  return shown.flatMap(({ name, ties, singles }) => [
    ...parts(ties, TIES).map((some) => ({ name, ties: some, singles: [] })),
    ...parts(singles, SINGLES).map((some) => ({ name, ties: [], singles: some })),
  ]);
}

const inUse = (round) => ({ ...round, singles: round.singles.filter((number) => ![null, "warm_up", "opening"].includes(tournament.tables.get(number).period)) });

// Sets the number of columns that allows the largest type.
function fit(count, { width, height }) {
  const size = (columns) => Math.min(overview.clientWidth / columns / width, overview.clientHeight / Math.ceil(count / columns) / height);
  const columns = Array.from({ length: count }, (_, n) => n + 1).reduce((best, each) => (size(each) > size(best) ? each : best));
  overview.style.setProperty("--columns", columns);
  overview.style.fontSize = `${Math.floor(size(columns))}px`;
}

const [title, pageNumber, overview, notices] = [el("h1"), el("p"), el("main", { id: "rounds" }), deskNoticesView()];
document.title = `${deskMessages.bigScreen} · flickref`;
document.body.append(el("header", { id: "top" }, title, pageNumber), notices.node, overview);

let drawn = [];
onChange(() => {
  notices.draw();
  if (!tournament.desk) return;
  const all = screens();
  const place = Math.floor(performance.now() / PAGE_MS) % all.length;
  const { name, ties, singles } = all[place] ?? { name: deskMessages.noTables, ties: [], singles: [] };
  setText(title, roundTitle(name) || "flickref");
  setText(pageNumber, all.length > 1 ? format(deskMessages.page, { number: place + 1, total: all.length }) : "");
  fillIfChanged(overview, [ties, singles], () => {
    drawn = [...ties.map(({ id, numbers }) => tieBlock(id, numbers.map((number) => tableCard(number)))), ...singles.map((number) => tableCard(number))];
    return drawn.map(({ node }) => node);
  });
  if (drawn.length) fit(drawn.length, ties.length ? TIE : CARD);
  for (const part of drawn) part.draw();
});
subscribeToDesk();
