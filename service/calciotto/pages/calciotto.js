// The Calciotto helper: the board, the dice and both hands on one page.

import { LANGUAGES, otherLanguages } from "/pages/web/lib/catalogue.js";
import { button, el, fillIfChanged, labelled } from "/pages/web/lib/dom.js";
import { boardView } from "./board.js";
import { handView } from "./player-cards.js";
import { pinView, setUpView } from "./set-up.js";
import { language, messages, poll, send, setLanguage, setState, SIDES, state } from "./state.js";
import { diceView, statusView } from "./status.js";

const header = el("header");
const part = (id, attributes) => el("section", { id, ...attributes });
const [board, status, dice, form] = [part("board"), part("status", { "aria-live": "polite" }), part("dice"), part("form")];
const hands = Object.fromEntries(SIDES.map((side) => [side, part(side, { class: "hand" })]));
const table = el("main", {}, el("div", {}, board, status), el("div", {}, dice, Object.values(hands)));
const notice = el("div", { id: "notice", role: "alert" });
document.body.append(header, form, table, notice);
let lastOpened;

function heading(playing) {
  return [
    el("h1", {}, "Calciotto ", el("small", {}, "01L")),
    otherLanguages(language).map((code) => button(code.toUpperCase(), () => setLanguage(code), { title: LANGUAGES[code], lang: code })),
    playing && [
      button(messages.newGame, () => setState({ settingUp: true, shown: null, draft: null })),
      button(labelled("undo", messages.undo), () => send("/undo"), { disabled: !state.game.moves || state.lost }),
    ],
  ];
}

// Redraws what has changed, and gives the keyboard's focus back to a control that was rebuilt.
function draw() {
  const { game, locked, settingUp, shown, draft, refused, lost } = state;
  const playing = Boolean(game) && !settingUp;
  const focused = document.activeElement.dataset.key;
  document.documentElement.lang = language;
  document.body.classList.toggle("lost", lost);
  [table.hidden, form.hidden] = [!playing, playing];
  fillIfChanged(header, [language, playing, game?.moves > 0, lost], () => heading(playing));
  fillIfChanged(form, [language, playing, locked], () => (playing ? null : locked ? pinView() : setUpView(game)));
  const trouble = lost ? messages.noAnswer : refused && (refused.words?.[language] ?? messages.noAnswer);
  fillIfChanged(notice, trouble ?? null, () => trouble);
  if (!playing) return;
  fillIfChanged(board, [language, game, draft?.bend, draft?.path, draft?.card], () => boardView(game, draft));
  fillIfChanged(status, [language, game], () => statusView(game));
  fillIfChanged(dice, [language, game], () => diceView(game));
  for (const side of SIDES) {
    const open = side === shown;
    fillIfChanged(hands[side], [language, game, open && [draft]], () => handView(game, side, open, draft));
  }
  const opened = JSON.stringify([shown, draft?.card, Boolean(draft)]);
  if (shown && opened !== lastOpened) hands[shown].scrollIntoView({ block: "nearest" }); // on a phone it is below the board
  lastOpened = opened;
  if (focused) document.querySelector(`[data-key="${focused}"]`)?.focus({ preventScroll: true });
}

document.title = "Calciotto 01L · flickref";
poll(draw);
