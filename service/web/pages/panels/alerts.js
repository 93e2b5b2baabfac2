// The Alerts panel: which calls sound, a test of each, the language, and full screen.

import { LANGUAGES } from "../lib/catalogue.js";
import { button, choice, el, labelled, setText } from "../lib/dom.js";
import { prefs, savePrefs } from "../lib/prefs.js";
import { audible, deviceVoice, SPOKEN_KINDS, unlockAudio } from "../lib/sound.js";
import { language, messages } from "../lib/text.js";
import { alertLevel, playAlert } from "../views/alerts.js";
import { group, hint, open } from "./panel.js";

const UNLOCK_MS = 300; // for the first tap to start the sound and fetch the words

export function testAlert(kind) {
  const wait = audible() ? 0 : UNLOCK_MS;
  unlockAudio();
  setTimeout(() => playAlert(kind, true), wait);
}

function row(kind, name = messages.callKinds[kind]) {
  const set = (value) => savePrefs({ alerts: { ...prefs.alerts, [kind]: value } });
  const testButton = button(labelled("alerts", name), () => testAlert(kind), { class: "test" });
  return el("li", { "data-alert": kind }, testButton, choice(name, messages.levels, alertLevel(kind), set));
}

function switchLanguage(language) {
  savePrefs({ language });
  location.replace(location.pathname);
}

const toggleFullScreen = () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()).catch(() => {});

export function openAlerts() {
  open("alerts", messages.alerts, ({ watch }) => {
    const state = el("p", { id: "sound-state" });
    watch(() => setText(state, audible() ? messages.soundIsOn : messages.soundIsOff));
    const voices = { ...messages.voices };
    if (!deviceVoice()) delete voices.device;
    const closeCallRow = el("li", {}, button(labelled("alerts", messages.answers.close), () => testAlert("close"), { class: "test" }), hint(messages.closeHint));
    return el(
      "div",
      { class: "columns lopsided", "data-offline": true },
      el(
        "div",
        {},
        group(messages.soundTest, state, button(labelled("alerts", messages.soundTest), () => testAlert("chime"), { class: "primary" }), hint(messages.mutedAdvice), hint(messages.lockAdvice)),
        group(messages.voice, choice(messages.voice, voices, prefs.voice ?? "built_in", (voice) => savePrefs({ voice }))),
        group(messages.language, choice(messages.language, LANGUAGES, language, switchLanguage)),
        document.fullscreenEnabled && button(messages.fullScreen, toggleFullScreen),
      ),
      group(messages.calls, el("ul", { class: "rows" }, SPOKEN_KINDS.map((kind) => row(kind)), row("trouble", messages.noPictureOrConnection), closeCallRow)),
    );
  });
}
