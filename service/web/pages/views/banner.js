// The newest call, in large letters for a few seconds.

import { el } from "../lib/dom.js";
import { language, say } from "../lib/words.js";

const BANNER_MS = { yes: 4000, close: 7000 };

export const bannerView = el("p", { id: "call", role: "status", hidden: true });
let timer;

export function showBanner(call, late = false) {
  if (call.kind === "shootable" && call.verdict === "yes") return; // the light says that
  Object.assign(bannerView.dataset, { kind: call.kind, verdict: call.verdict });
  Object.assign(bannerView, { textContent: (late ? `${say.missed}: ` : "") + call.words[language], hidden: false });
  clearTimeout(timer);
  timer = setTimeout(() => (bannerView.hidden = true), BANNER_MS[call.verdict]);
}
