// The library's page: settle a dispute, send a match, and open what has been judged.

import { LANGUAGES, otherLanguages } from "../web/lib/catalogue.js";
import { button, el, fill } from "../web/lib/dom.js";
import { savePrefs } from "../web/lib/prefs.js";
import { showEntries } from "./entries.js";
import { invitation, pair } from "./pairing.js";
import { photoSection, videoSection } from "./pickers.js";
import { pause, request } from "./requests.js";
import { language, messages, troubleText } from "./words.js";

const REFRESH_MS = 1500;
const [main, list] = [el("main"), el("div", { id: "entries" })];
const notice = el("p", { id: "notice", class: "trouble", role: "alert", hidden: true, onclick: () => (notice.hidden = true) });
let [view, away] = [{ entries: [], recordings: [] }, false];

const tell = (text) => (fill(notice, text).hidden = !text);
const show = () => showEntries(list, view, act, video.send);

async function refresh() {
  try {
    view = await request("GET", "/entries");
    video.showLimits(view);
    if (away) tell("");
    away = false;
  } catch (error) {
    if (error.reason === "not_paired") location.reload();
    away = true;
    tell(messages.reconnecting);
  }
  show();
}

async function act(method, path, body) {
  await request(method, path, body).then(() => tell(""), (error) => tell(troubleText(error)));
  await refresh();
}

let shownUpload;
const video = videoSection((entry) => {
  if (!entry) return refresh();
  if (!view.entries.some(({ id }) => id === entry.id)) view.entries.unshift(entry);
  show();
  if (shownUpload !== entry.id) document.getElementById(`entry-${entry.id}`).scrollIntoView({ block: "nearest" });
  shownUpload = entry.id;
});

function switchTo(code) {
  savePrefs({ language: code });
  location.search = `?lang=${code}`;
}

const languages = otherLanguages(language).map((code) => button(LANGUAGES[code], () => switchTo(code), { class: "quiet", lang: code }));
document.body.append(el("header", {}, el("a", { href: "/" }, "flickref"), languages), main, notice);
await pair(main);
fill(main, photoSection(video.details), video.node, list, invitation());
for (;;) {
  if (!document.hidden) await refresh();
  await pause(REFRESH_MS);
}
