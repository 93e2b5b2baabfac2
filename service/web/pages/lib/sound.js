// Plays the alerts' tones and spoken words. A browser allows sound only after a tap, and may block it again after a sleep.

import { redraw } from "./live.js";
import { prefs } from "./prefs.js";
import { language, messages } from "./text.js";

// A waveform, then notes as [hertz, milliseconds]; 0 Hz is a rest. They are high so that a tablet is heard in a noisy hall.
const TONES = {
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
const TONE_ONLY = ["close", "trouble", "chime"];
const INTERRUPTIBLE = ["shootable", "possession"]; // a later call, such as a goal, cuts these short
const GAINS = { sine: 0.9, triangle: 0.9, square: 0.35, sawtooth: 0.4 };

export const SPOKEN_KINDS = Object.keys(TONES).filter((kind) => !TONE_ONLY.includes(kind));

const clips = new Map();
let context = null;
let [freeAt, latest] = [0, null];

export const audible = () => context?.state === "running";

// Returns a voice that works offline, since a hall may have no internet.
export const deviceVoice = () =>
  window.speechSynthesis?.getVoices().find((voice) => voice.localService && voice.lang.startsWith(language));

async function loadClip(kind) {
  const bytes = await (await fetch(`/pages/web/voice/${language}-${kind}.mp3`)).arrayBuffer();
  clips.set(kind, await context.decodeAudioData(bytes));
}

// Starts the audio context and loads the clips. It must run inside a tap's own handler, before any `await`.
export function unlockAudio() {
  if (audible()) return;
  if (navigator.audioSession) navigator.audioSession.type = "playback"; // to play in silent mode too
  if (context?.state !== "suspended") {
    context?.close().catch(() => {}); // Safari can leave one "interrupted" for good
    [context, freeAt, latest] = [new AudioContext(), 0, null];
    context.onstatechange = redraw;
  }
  context.resume().then(redraw, redraw);
  if (prefs.voice === "device") window.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
  for (const kind of SPOKEN_KINDS.filter((each) => !clips.has(each))) loadClip(kind).catch(() => {}); // the tone still sounds
}

function playTone(kind, from, out) {
  const [type, ...notes] = TONES[kind];
  for (const [hertz, ms] of notes) {
    const until = from + ms / 1000;
    if (hertz) {
      const [note, gain] = [new OscillatorNode(context, { type, frequency: hertz }), new GainNode(context, { gain: 0 })];
      gain.gain.setTargetAtTime(GAINS[type], from, 0.003).setTargetAtTime(0, until - 0.015, 0.005);
      note.connect(gain).connect(out);
      note.start(from);
      note.stop(until + 0.02);
    }
    from = until;
  }
  return from;
}

function playWord(kind, from, out) {
  const voice = prefs.voice === "device" && deviceVoice();
  if (voice) {
    speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(messages.callKinds[kind]), { voice, lang: voice.lang }));
  } else if (prefs.voice !== "none" && clips.has(kind)) {
    const clip = new AudioBufferSourceNode(context, { buffer: clips.get(kind) });
    clip.connect(out);
    clip.start(from);
    return from + clip.buffer.duration;
  }
  return from;
}

// Queues a sound after those that are playing, so that two words never overlap.
export function playSound(kind) {
  if (!audible()) return;
  if (INTERRUPTIBLE.includes(latest?.kind) && !INTERRUPTIBLE.includes(kind) && !TONE_ONLY.includes(kind)) {
    latest.out.disconnect();
    freeAt = latest.from;
  }
  const [from, out] = [Math.max(context.currentTime, freeAt), new GainNode(context)];
  out.connect(context.destination);
  latest = { kind, from, out };
  const toneEnds = playTone(kind, from, out);
  freeAt = TONE_ONLY.includes(kind) ? toneEnds : playWord(kind, toneEnds, out);
}

export const vibrationPattern = (kind) => TONES[kind].slice(1).flatMap(([hertz, ms]) => (hertz ? [Math.max(ms, 80), 60] : []));
