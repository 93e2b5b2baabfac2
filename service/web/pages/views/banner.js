// Shows the newest call in large letters for a few seconds.

import { el, fill } from "../lib/dom.js";
import { live, onChange } from "../lib/live.js";
import { callText, messages } from "../lib/text.js";

const BANNER_MS = { yes: 4000, close: 7000 };
const LONG = 28; // letters. In the largest type, more would cover much of the pitch

export const bannerView = el("p", { id: "call", role: "status", hidden: true });
let [timer, unanswered] = [0, null];

onChange(() => live.match?.answered[unanswered] && (bannerView.hidden = true));

// Moves the banner to the other edge of the pitch if it covers the ball.
function avoidBall() {
  const ball = !bannerView.hidden && document.querySelector("#stage .ball-glow")?.getBoundingClientRect();
  if (!ball) return;
  const box = bannerView.getBoundingClientRect();
  if (ball.left < box.right && box.left < ball.right && ball.top < box.bottom && box.top < ball.bottom) bannerView.classList.toggle("low");
}

onChange(() => queueMicrotask(avoidBall)); // once the pitch has been drawn

export function showBanner(call, { late = false, settled = false } = {}) {
  if (call.kind === "shootable" && call.verdict === "yes") return; // the shootable light shows it
  unanswered = live.match.answered[call.id] ? null : call.id;
  Object.assign(bannerView.dataset, { kind: call.kind, verdict: settled ? "yes" : call.verdict });
  const [what, check] = callText(call, settled);
  fill(bannerView, (late ? `${messages.late}: ` : "") + what, check && el("small", {}, check)).hidden = false;
  bannerView.classList.toggle("long", what.length > LONG);
  clearTimeout(timer);
  timer = setTimeout(() => (bannerView.hidden = true), BANNER_MS[call.verdict]);
}
