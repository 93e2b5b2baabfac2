// The game as the server last told it, and what this device is in the middle of.

import { ask, tapId } from "/pages/web/lib/api.js";
import { chooseLanguage, LANGUAGES, loadCatalogue } from "/pages/web/lib/catalogue.js";
import { prefer } from "/pages/web/lib/prefs.js";

const POLL_MS = 1500; // so that a second device keeps up
const REFUSAL_MS = 7000;

// All are loaded at the start, because this page changes language without reloading.
const CATALOGUES = Object.fromEntries(await Promise.all(Object.keys(LANGUAGES).map(async (code) => [code, await loadCatalogue("calciotto", code)])));

export const SIDES = ["home", "away"];
export const other = (side) => (side === "home" ? "away" : "home");
export const squareName = ([along, across]) => `${String.fromCharCode(64 + across)}${along}`;
export const cardName = ([pack, name]) => (pack === "expansion" ? say.cards[name].name : name || say.baseCard);

// `shown` is the side whose hand is face up, and `doing` the play or call-up that it is putting together.
export const state = { game: null, locked: false, settingUp: false, shown: null, doing: null, refused: null, lost: false };
export let language, say;
let draw;
let queue = Promise.resolve();
let sent = 0;

export function change(changes) {
  Object.assign(state, { refused: null }, changes);
  draw();
}

export function setLanguage(chosen) {
  prefer({ language: chosen });
  [language, say] = [chosen, CATALOGUES[chosen]];
  draw();
}

function take({ game, locked = false, language: usual }) {
  language ??= chooseLanguage(usual);
  say = CATALOGUES[language];
  if (JSON.stringify(game?.hands[state.shown]) !== JSON.stringify(state.game?.hands[state.shown])) state.doing = null;
  if (JSON.stringify(game?.ball) !== JSON.stringify(state.game?.ball) && state.doing?.bend) state.doing = null;
  Object.assign(state, { game, locked, lost: false });
}

function refuse(refused) {
  change({ refused });
  setTimeout(() => state.refused === refused && change({}), REFUSAL_MS);
}

// Requests go one after another, so that taps count in the order made. A function gives its body only when its turn comes.
export function request(path, body, onAnswer) {
  sent += 1;
  queue = queue
    .then(() => ask("POST", path, typeof body === "function" ? body() : body))
    .then(onAnswer, refuse)
    .catch(reportError);
}

export function send(path, fields = () => ({}), afterwards = {}) {
  request(path, () => ({ ...(path !== "/pair" && { tap: tapId() }), ...fields() }), (answer) => {
    take(answer);
    change(afterwards);
  });
}

export const move = (made, afterwards) => send("/moves", () => ({ move: made }), afterwards);
export const place = (ball) => send("/moves", () => ({ move: { type: "place", ...state.game.ball, ...ball } }));

export async function follow(drawing) {
  draw = drawing;
  for (;;) {
    const before = sent;
    await queue;
    const answer = await ask("GET", "/game").catch(() => null);
    if (!answer) state.lost = true;
    else if (sent === before) take(answer); // or it might be older than a tap's own answer
    if (say) draw();
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}
