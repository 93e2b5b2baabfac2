// The newest call, in large letters for a few seconds.

import { el } from "../lib/dom.js";
import { live, onChange } from "../lib/live.js";
import { language, say } from "../lib/words.js";

const BANNER_MS = { yes: 4000, close: 7000 };
const LONG = 28; // letters. In the largest type, more would cover much of the pitch

export const bannerView = el("p", { id: "call", role: "status", hidden: true });
let timer;

onChange(() => live.match?.answered[bannerView.dataset.call] && (bannerView.hidden = true));

export function showBanner(call, late = false) {
  if (call.kind === "shootable" && call.verdict === "yes") return; // the light says that
  Object.assign(bannerView.dataset, { call: call.id, kind: call.kind, verdict: call.verdict });
  Object.assign(bannerView, { textContent: (late ? `${say.missed}: ` : "") + call.words[language], hidden: false });
  bannerView.classList.toggle("long", bannerView.textContent.length > LONG);
  clearTimeout(timer);
  timer = setTimeout(() => (bannerView.hidden = true), BANNER_MS[call.verdict]);
}
