// Alerts the referee to a call, with a sound, a flash, a banner and a vibration.

import { el } from "../lib/dom.js";
import { live, onChange } from "../lib/live.js";
import { prefs } from "../lib/prefs.js";
import { playSound, SPOKEN_KINDS, vibrationPattern } from "../lib/sound.js";
import { showBanner } from "./banner.js";

const ALOUD_BY_DEFAULT = ["goal", "no_goal", "offside", "shootable", "time"];

export const alertLevel = (kind) =>
  prefs.alerts?.[kind] ?? (ALOUD_BY_DEFAULT.includes(kind) ? "sound" : kind === "possession" ? "off" : "silent");

export const flashView = el("div", { id: "flash" });
let lateAt = -Infinity;

export function playAlert(kind, aloud) {
  if (aloud) playSound(kind);
  if (navigator.userActivation?.hasBeenActive !== false) navigator.vibrate?.(vibrationPattern(kind));
  flashView.dataset.kind = kind;
  flashView.animate({ opacity: [1, 0] }, { duration: 900, easing: "ease-in" });
}

// Alerts when the picture or the connection is lost in play. Otherwise silence would be taken for "not shootable".
export function alertToTrouble() {
  let noPicture = false;
  onChange(() => {
    const was = noPicture;
    noPicture = live.lost || (!live.status?.no_camera && ["interrupted", "camera_lost"].includes(live.status?.phase));
    if (noPicture && !was && live.match?.clock_running && alertLevel("trouble") !== "off") playAlert("trouble", alertLevel("trouble") === "sound");
  });
}

// Late calls share one "close" tone and no word, because a spoken word would be taken to mean the present play.
export function alertToCall(call, late) {
  if (call.by_hand || !SPOKEN_KINDS.includes(call.kind) || alertLevel(call.kind) === "off") return;
  if (call.kind === "possession" && live.match.scope === "lines") return;
  if (late && ["shootable", "possession"].includes(call.kind)) return;
  showBanner(call, { late });
  const aloud = alertLevel(call.kind) === "sound";
  if (late && performance.now() - lateAt < 1000) return;
  if (late && aloud) lateAt = performance.now();
  playAlert(late || call.verdict === "close" ? "close" : call.kind, aloud);
}
