// Which calls sound, a test of each, the language, and full screen.

import { LANGUAGES } from "../lib/catalogue.js";
import { button, choice, el, labelled, setText } from "../lib/dom.js";
import { prefer, prefs } from "../lib/prefs.js";
import { audible, deviceVoice, KINDS, wake } from "../lib/sound.js";
import { language, say } from "../lib/words.js";
import { level, signal } from "../views/alerts.js";
import { group, hint, open } from "./panel.js";

const WAKING_MS = 300; // for the first tap to start the sound and fetch the words

export function test(kind) {
  const wait = audible() ? 0 : WAKING_MS;
  wake();
  setTimeout(() => signal(kind, true), wait);
}

function row(kind, name = say.callKinds[kind]) {
  const set = (value) => prefer({ alerts: { ...prefs.alerts, [kind]: value } });
  const testing = button(labelled("alerts", name), () => test(kind), { class: "test" });
  return el("li", { "data-alert": kind }, testing, choice(name, say.levels, level(kind), set));
}

function speak(language) {
  prefer({ language });
  location.replace(location.pathname);
}

const fullScreen = () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()).catch(() => {});

export function openAlerts() {
  open("alerts", say.alerts, ({ watch }) => {
    const state = el("p", { id: "sound-state" });
    watch(() => setText(state, audible() ? say.soundIsOn : say.soundIsOff));
    const voices = { ...say.voices };
    if (!deviceVoice()) delete voices.device;
    const close = el("li", {}, button(labelled("alerts", say.answers.close), () => test("close"), { class: "test" }), hint(say.closeHint));
    return el(
      "div",
      { class: "columns lopsided" },
      el(
        "div",
        {},
        group(say.soundTest, state, button(labelled("alerts", say.soundTest), () => test("chime"), { class: "primary" }), hint(say.mutedAdvice), hint(say.lockAdvice)),
        group(say.voice, choice(say.voice, voices, prefs.voice ?? "built_in", (voice) => prefer({ voice }))),
        group(say.language, choice(say.language, LANGUAGES, language, speak)),
        document.fullscreenEnabled && button(say.fullScreen, fullScreen),
      ),
      group(say.calls, el("ul", { class: "rows" }, KINDS.map((kind) => row(kind)), row("trouble", say.noPictureOrConnection), close)),
    );
  });
}
