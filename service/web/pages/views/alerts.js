// What happens when a call comes: a sound, a flash, a banner and a buzz.

import { el } from "../lib/dom.js";
import { live, onChange } from "../lib/live.js";
import { prefs } from "../lib/prefs.js";
import { KINDS, rhythm, sound } from "../lib/sound.js";
import { showBanner } from "./banner.js";

const SOUNDING = ["goal", "no_goal", "offside", "shootable", "time"];

export const level = (kind) =>
  prefs.alerts?.[kind] ?? (SOUNDING.includes(kind) ? "sound" : kind === "possession" ? "off" : "silent");

export const flashView = el("div", { id: "flash" });
let lateAt = -Infinity;

export function signal(kind, aloud) {
  if (aloud) sound(kind);
  if (navigator.userActivation?.hasBeenActive !== false) navigator.vibrate?.(rhythm(kind));
  flashView.dataset.kind = kind;
  flashView.animate({ opacity: [1, 0] }, { duration: 900, easing: "ease-in" });
}

// A referee who is watching the table would take silence for "not shootable".
export function alertToTrouble() {
  let blind = false;
  onChange(() => {
    const was = blind;
    blind = live.lost || ["interrupted", "camera_lost"].includes(live.status?.phase);
    if (blind && !was && live.match?.clock_running && level("trouble") !== "off") signal("trouble", level("trouble") === "sound");
  });
}

// The word of a call that comes late would be taken for the play of now, so late calls share one "close" tone.
export function alertTo(call, late) {
  if (call.by_hand || !KINDS.includes(call.kind) || level(call.kind) === "off") return;
  if (call.kind === "possession" && live.match.scope === "lines") return;
  if (late && ["shootable", "possession"].includes(call.kind)) return;
  showBanner(call, { late });
  const aloud = level(call.kind) === "sound";
  if (late && performance.now() - lateAt < 1000) return;
  if (late && aloud) lateAt = performance.now();
  signal(late || call.verdict === "close" ? "close" : call.kind, aloud);
}
