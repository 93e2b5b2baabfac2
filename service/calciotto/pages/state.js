// The page's state and its requests: the game as last received, and what this device has selected.

import { fetchApi, tapId } from "/pages/web/lib/api.js";
import { chooseLanguage, LANGUAGES, loadCatalogue } from "/pages/web/lib/catalogue.js";
import { fetchOk, startPolling } from "/pages/web/lib/polling.js";
import { savePrefs } from "/pages/web/lib/prefs.js";

const POLL_MS = 1000; // so that a second device keeps up
const REFUSAL_MS = 7000;

// All are loaded at the start, because this page changes language without reloading.
const CATALOGUES = Object.fromEntries(await Promise.all(Object.keys(LANGUAGES).map(async (code) => [code, await loadCatalogue("calciotto", code)])));

export const SIDES = ["home", "away"];
export const opponent = (side) => (side === "home" ? "away" : "home");
export const squareName = ([along, across]) => `${String.fromCharCode(64 + across)}${along}`;
export const cardName = ([pack, name]) => (pack === "expansion" ? messages.cards[name].name : name || messages.baseCard);

// `shown` is the side whose hand is face up, and `draft` the play or call-up that is being filled in.
export const state = { game: null, locked: false, settingUp: false, shown: null, draft: null, refused: null, lost: false };
export let language, messages;
let draw;
let queue = Promise.resolve();
let requests = 0;
const pending = new Set();

export function setState(changes) {
  Object.assign(state, { refused: null }, changes);
  draw();
}

export function setLanguage(chosen) {
  savePrefs({ language: chosen });
  [language, messages] = [chosen, CATALOGUES[chosen]];
  draw();
}

function receive({ game, revision, locked = false, language: serverLanguage }) {
  language ??= chooseLanguage(serverLanguage);
  messages = CATALOGUES[language];
  if (JSON.stringify(game?.hands[state.shown]) !== JSON.stringify(state.game?.hands[state.shown])) state.draft = null;
  if (JSON.stringify(game?.ball) !== JSON.stringify(state.game?.ball) && state.draft?.bend) state.draft = null;
  Object.assign(state, { game, revision, locked, lost: false });
}

function showRefusal(refused) {
  setState({ refused });
  setTimeout(() => state.refused === refused && setState({}), REFUSAL_MS);
}

// Queues a request, so that taps count in order. If `body` is a function, it is called only when the request is sent.
// One that is asked for again while it waits is sent once, or an impatient second tap would roll twice.
export function request(path, body, onAnswer) {
  const key = JSON.stringify([path, { ...(typeof body === "function" ? body() : body), tap: null }]);
  if (pending.has(key)) return;
  pending.add(key);
  requests += 1;
  queue = queue
    .then(() => fetchApi("POST", path, typeof body === "function" ? body() : body))
    .then(onAnswer, showRefusal)
    .catch(reportError)
    .finally(() => pending.delete(key));
}

export function send(path, fields = () => ({}), afterwards = {}) {
  request(path, () => ({ ...(path !== "/pair" && { tap: tapId(), seen: state.revision }), ...fields() }), (answer) => {
    receive(answer);
    setState(afterwards);
  });
}

export const move = (made, afterwards) => send("/moves", () => ({ move: made }), afterwards);
export const place = (ball) => send("/moves", () => ({ move: { type: "place", ...state.game.ball, ...ball } }));

export function poll(onChange) {
  draw = onChange;
  async function ask(signal) {
    const [before, idle] = [requests, !pending.size];
    const answer = await (await fetchOk("/api/v1/game", signal)).json();
    return idle && requests === before ? answer : null; // or it might be older than a tap's own answer
  }
  function update(answer, lost = false) {
    if (answer) receive(answer);
    state.lost = lost;
    if (messages) draw();
  }
  startPolling(ask, POLL_MS, update, () => update(null, true));
}
