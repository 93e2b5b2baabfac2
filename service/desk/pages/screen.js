// The big screen: every score, as large as will fit. A hall with too many for one screen is shown in turns.

import { card, hallNotices, tieBlock } from "./cards.js";
import { followHall, hall, rounds } from "./hall.js";
import { roundTitle, words } from "./tie.js";
import { format } from "/pages/web/lib/catalogue.js";
import { el, refill, setText } from "/pages/web/lib/dom.js";
import { onChange } from "/pages/web/lib/live.js";

const TURN_MS = 10_000;
const SINGLES = 20; // to a screen
const TIES = 4;
const CARD = { width: 17, height: 7.2 }; // in ems
const TIE = { width: 40, height: 15 };

// Parts of nearly equal size, so that the last screen is not left with one.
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

const inUse = (round) => ({ ...round, singles: round.singles.filter((number) => ![null, "warm_up", "opening"].includes(hall.tables.get(number).period)) });

// The number of columns that allows the largest type.
function fit(count, { width, height }) {
  const size = (columns) => Math.min(floor.clientWidth / columns / width, floor.clientHeight / Math.ceil(count / columns) / height);
  const columns = Array.from({ length: count }, (_, n) => n + 1).reduce((best, each) => (size(each) > size(best) ? each : best));
  floor.style.setProperty("--columns", columns);
  floor.style.fontSize = `${Math.floor(size(columns))}px`;
}

const [title, turn, floor, notices] = [el("h1"), el("p"), el("main", { id: "floor" }), hallNotices()];
document.title = `${words.bigScreen} · flickref`;
document.body.append(el("header", { id: "top" }, title, turn), notices.node, floor);

let drawn = [];
onChange(() => {
  notices.draw();
  if (!hall.desk) return;
  const all = screens();
  const place = Math.floor(performance.now() / TURN_MS) % all.length;
  const { name, ties, singles } = all[place] ?? { name: words.noTables, ties: [], singles: [] };
  setText(title, roundTitle(name) || "flickref");
  setText(turn, all.length > 1 ? format(words.page, { number: place + 1, total: all.length }) : "");
  refill(floor, [ties, singles], () => {
    drawn = [...ties.map(({ id, numbers }) => tieBlock(id, numbers.map((number) => card(number)))), ...singles.map((number) => card(number))];
    return drawn.map(({ node }) => node);
  });
  if (drawn.length) fit(drawn.length, ties.length ? TIE : CARD);
  for (const part of drawn) part.draw();
});
followHall();
