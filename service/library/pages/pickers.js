// The two ways in: a photo of a dispute, and the video of a match.

import { format } from "../web/lib/catalogue.js";
import { el, field, fill, svgEl } from "../web/lib/dom.js";
import { prefs, savePrefs } from "../web/lib/prefs.js";
import { insist, pause, request } from "./requests.js";
import { sending, upload } from "./upload.js";
import { messages, reportAddress, shareText, sizeText, troubleText } from "./words.js";

// A file input opens the phone's own camera, which a page on plain http may not use itself.
export function filePicker(label, attributes, onFile, primary = false) {
  const input = el("input", { type: "file", ...attributes });
  input.addEventListener("change", async () => {
    const [file] = input.files;
    if (file) await onFile(file);
    input.value = "";
  });
  return el("label", { class: primary ? "button picker primary" : "button picker" }, label, input);
}

const failureText = (error) => (error.reason === "withdrawn" ? messages.video.withdrawn : troubleText(error));

function howToStand() {
  const lines = svgEl("path", { class: "lines", d: "M20 10h200v130H20zM120 10v130M70 10v130M170 10v130M220 45h-28v60h28M220 64h8v22h-8M20 45h28v60H20M20 64h-8v22h8" });
  const frame = svgEl("rect", { class: "frame", x: 152, y: 22, width: 84, height: 106, rx: 10 });
  const steps = Object.values(messages.photo.stand).map((step) => el("li", {}, step));
  return [el("h3", {}, messages.photo.noPitch), svgEl("svg", { viewBox: "0 0 240 150", "aria-hidden": "true" }, lines, frame), el("ol", {}, steps)];
}

export function photoSection(details) {
  const status = el("div", { id: "photo-status", class: "status", role: "status" });
  const say = (text) => fill(status, el("p", { class: "working" }, text));
  const lost = () => say(messages.reconnecting);

  async function judge(file) {
    say(shareText(messages.photo.sending, 0));
    try {
      const progress = ({ id }) => (sending.get(id).lost ? lost() : say(shareText(messages.photo.sending, sending.get(id).share)));
      let entry = await upload(file, "photo", { pitch: details().pitch }, progress, lost);
      say(messages.photo.measuring);
      while (!["ready", "failed"].includes(entry.state)) {
        await pause(150);
        entry = await insist(() => request("GET", `/entries/${entry.id}`), lost);
      }
      if (entry.state === "ready") {
        // Leaving this page would stop a video that is being sent.
        if (sending.size) return fill(status, el("a", { class: "button primary", href: reportAddress(entry), target: "_blank" }, entry.result));
        fill(status);
        return location.assign(reportAddress(entry));
      }
      fill(status, el("div", { class: "trouble" }, entry.failure === "no_pitch" ? howToStand() : messages.refusals[entry.failure]));
      await request("DELETE", `/entries/${entry.id}`).catch(() => {}); // it has been told
    } catch (error) {
      fill(status, el("p", { class: "trouble" }, failureText(error)));
    }
  }

  return el(
    "section",
    {},
    el("h1", {}, messages.photo.title),
    el("p", {}, messages.photo.hint),
    el(
      "div",
      { class: "keys" },
      filePicker(messages.photo.take, { id: "take-photo", accept: "image/*", capture: "environment" }, judge, true),
      filePicker(messages.photo.choose, { id: "choose-photo", accept: "image/*" }, judge),
    ),
    status,
  );
}

export function videoSection(onChange) {
  const status = el("div", { id: "video-status", class: "status", role: "status" });
  const limits = el("small", { id: "limits" });
  const [home, away] = ["home", "away"].map((name) => el("input", { name, maxlength: 40, autocomplete: "off" }));
  const pitch = el("input", { name: "pitch", placeholder: "1200x800", value: prefs.pitch, onchange: () => savePrefs({ pitch: pitch.value }) });
  const details = () => ({ home: home.value, away: away.value, pitch: pitch.value.trim() || null });

  async function send(file) {
    fill(status);
    try {
      const lost = () => fill(status, el("p", { class: "working" }, messages.reconnecting));
      const given = details();
      const progress = (entry) => {
        if (status.firstChild) fill(status);
        onChange(entry);
      };
      await upload(file, "video", given, progress, lost);
      if (home.value === given.home && away.value === given.away) home.value = away.value = "";
    } catch (error) {
      if (error.reason !== "gone") fill(status, el("p", { class: "trouble" }, failureText(error))); // or it was deleted
    }
    onChange();
  }

  const node = el(
    "section",
    {},
    el("h1", {}, messages.video.title),
    el("p", {}, messages.video.hint),
    el(
      "details",
      {},
      el("summary", {}, messages.video.details),
      el("div", { class: "fields" }, field(messages.video.home, home), field(messages.video.away, away), field(messages.video.pitch, pitch)),
    ),
    filePicker(messages.video.choose, { id: "choose-video", accept: "video/*,.mts,.mkv" }, send),
    status,
    limits,
  );
  const showLimits = ({ largest, room }) =>
    fill(limits, format(messages.limits, { video: sizeText(largest.video), photo: sizeText(largest.photo), room: sizeText(room) }));
  return { node, details, send, showLimits };
}
