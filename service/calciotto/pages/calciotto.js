// The Calciotto helper: the board, the dice and both hands on one page.

import { boardView } from "./board.js";
import { handView } from "./hands.js";
import { diceView, newsView } from "./news.js";
import { pinView, setUpView } from "./set-up.js";
import { change, follow, language, say, send, setLanguage, SIDES, state } from "./state.js";
import { LANGUAGES, otherLanguages } from "/pages/web/lib/catalogue.js";
import { button, el, labelled, refill } from "/pages/web/lib/dom.js";

const header = el("header");
const part = (id, attributes) => el("section", { id, ...attributes });
const [board, news, dice, form] = [part("board"), part("news", { "aria-live": "polite" }), part("dice"), part("form")];
const hands = Object.fromEntries(SIDES.map((side) => [side, part(side, { class: "hand" })]));
const table = el("main", {}, el("div", {}, board, news), el("div", {}, dice, Object.values(hands)));
const notice = el("div", { id: "notice", role: "alert" });
document.body.append(header, form, table, notice);
let lastOpened;

function heading(playing) {
  return [
    el("h1", {}, "Calciotto ", el("small", {}, "01L")),
    otherLanguages(language).map((code) => button(code.toUpperCase(), () => setLanguage(code), { title: LANGUAGES[code], lang: code })),
    playing && [
      button(say.newGame, () => change({ settingUp: true, shown: null, doing: null })),
      button(labelled("undo", say.undo), () => send("/undo"), { disabled: !state.game.moves }),
    ],
  ];
}

// A rebuilt control keeps the keyboard's focus.
function draw() {
  const { game, locked, settingUp, shown, doing, refused, lost } = state;
  const playing = Boolean(game) && !settingUp;
  const focused = document.activeElement.dataset.key;
  document.documentElement.lang = language;
  [table.hidden, form.hidden] = [!playing, playing];
  refill(header, [language, playing, game?.moves > 0], () => heading(playing));
  refill(form, [language, playing, locked], () => (playing ? null : locked ? pinView() : setUpView(game)));
  const trouble = lost ? say.noAnswer : refused && (refused.words?.[language] ?? say.noAnswer);
  refill(notice, trouble ?? null, () => trouble);
  if (!playing) return;
  refill(board, [language, game, doing?.bend, doing?.path, doing?.card], () => boardView(game, doing));
  refill(news, [language, game], () => newsView(game));
  refill(dice, [language, game], () => diceView(game));
  for (const side of SIDES) {
    const open = side === shown;
    refill(hands[side], [language, game, open && [doing]], () => handView(game, side, open, doing));
  }
  const opened = JSON.stringify([shown, doing?.card, Boolean(doing)]);
  if (shown && opened !== lastOpened) hands[shown].scrollIntoView({ block: "nearest" }); // on a phone it is below the board
  lastOpened = opened;
  if (focused) document.querySelector(`[data-key="${focused}"]`)?.focus({ preventScroll: true });
}

document.title = "Calciotto 01L · flickref";
follow(draw);
