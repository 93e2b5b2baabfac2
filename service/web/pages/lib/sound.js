// Tones and spoken words. A browser plays nothing until a tap, and may fall silent again after a sleep.

import { redraw } from "./live.js";
import { prefs } from "./prefs.js";
import { language, say } from "./words.js";

// Notes as [hertz, milliseconds]; 0 Hz is a rest. They are high enough for a tablet's speaker to carry in a hall.
const TUNES = {
  shootable: ["sine", [1568, 110]],
  goal: ["triangle", [784, 90], [988, 90], [1175, 90], [1568, 220]],
  no_goal: ["triangle", [1175, 110], [880, 110], [587, 220]],
  out: ["sine", [880, 90], [0, 40], [880, 90]],
  offside: ["square", [1319, 110], [880, 110], [1319, 110]],
  flick_limit: ["square", [1047, 45], [0, 35], [1047, 45], [0, 35], [1047, 45], [0, 35], [1047, 45]],
  foul: ["sawtooth", [1976, 300]],
  back: ["square", [1047, 110], [698, 180]],
  keeper: ["sawtooth", [698, 110], [1047, 180]],
  offence: ["sawtooth", [784, 130], [0, 50], [784, 130]],
  possession: ["sine", [988, 70], [1319, 70]],
  miss: ["triangle", [659, 300]],
  time: ["square", [2093, 180], [0, 70], [2093, 180], [0, 70], [2093, 450]],
  close: ["sine", [523, 120], [554, 120], [523, 120], [554, 120]],
  trouble: ["triangle", [698, 200], [587, 200], [466, 400]],
  chime: ["sine", [1047, 140], [1319, 140], [2093, 300]],
};
const WORDLESS = ["close", "trouble", "chime"];
const PASSING = ["shootable", "possession"]; // once the ball is in the net, these are not worth waiting for
const LOUDNESS = { sine: 0.9, triangle: 0.9, square: 0.35, sawtooth: 0.4 };

export const KINDS = Object.keys(TUNES).filter((kind) => !WORDLESS.includes(kind));

const clips = new Map();
let context = null;
let [freeAt, latest] = [0, null];

export const audible = () => context?.state === "running";

// Some voices need the internet, which a hall may not have.
export const deviceVoice = () =>
  window.speechSynthesis?.getVoices().find((voice) => voice.localService && voice.lang.startsWith(language));

async function load(kind) {
  const bytes = await (await fetch(`/pages/web/voice/${language}-${kind}.mp3`)).arrayBuffer();
  clips.set(kind, await context.decodeAudioData(bytes));
}

// Must run inside a tap's own handler, before any `await`.
export function wake() {
  if (audible()) return;
  if (navigator.audioSession) navigator.audioSession.type = "playback"; // to play in silent mode too
  if (context?.state !== "suspended") {
    context?.close().catch(() => {}); // Safari can leave one "interrupted" for good
    [context, freeAt, latest] = [new AudioContext(), 0, null];
    context.onstatechange = redraw;
  }
  context.resume().then(redraw, redraw);
  if (prefs.voice === "device") window.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
  for (const kind of KINDS.filter((each) => !clips.has(each))) load(kind).catch(() => {}); // the tone still sounds
}

function tone(kind, from, out) {
  const [type, ...notes] = TUNES[kind];
  for (const [hertz, ms] of notes) {
    const until = from + ms / 1000;
    if (hertz) {
      const [note, gain] = [new OscillatorNode(context, { type, frequency: hertz }), new GainNode(context, { gain: 0 })];
      gain.gain.setTargetAtTime(LOUDNESS[type], from, 0.003).setTargetAtTime(0, until - 0.015, 0.005);
      note.connect(gain).connect(out);
      note.start(from);
      note.stop(until + 0.02);
    }
    from = until;
  }
  return from;
}

function word(kind, from, out) {
  const voice = prefs.voice === "device" && deviceVoice();
  if (voice) {
    speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(say.callKinds[kind]), { voice, lang: voice.lang }));
  } else if (prefs.voice !== "none" && clips.has(kind)) {
    const clip = new AudioBufferSourceNode(context, { buffer: clips.get(kind) });
    clip.connect(out);
    clip.start(from);
    return from + clip.buffer.duration;
  }
  return from;
}

// Sounds take turns, so that two words are never heard as a third.
export function sound(kind) {
  if (!audible()) return;
  if (PASSING.includes(latest?.kind) && !PASSING.includes(kind) && !WORDLESS.includes(kind)) {
    latest.out.disconnect();
    freeAt = latest.from;
  }
  const [from, out] = [Math.max(context.currentTime, freeAt), new GainNode(context)];
  out.connect(context.destination);
  latest = { kind, from, out };
  const toneEnds = tone(kind, from, out);
  freeAt = WORDLESS.includes(kind) ? toneEnds : word(kind, toneEnds, out);
}

export const rhythm = (kind) => TUNES[kind].slice(1).flatMap(([hertz, ms]) => (hertz ? [Math.max(ms, 80), 60] : []));
