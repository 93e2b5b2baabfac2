// The list of photos and matches, by day, with each one's progress.

import { format } from "../web/lib/catalogue.js";
import { button, el, fillIfChanged, setText } from "../web/lib/dom.js";
import { filePicker } from "./pickers.js";
import { sending } from "./upload.js";
import { dateText, language, messages, reportAddress, shareText, sizeText, tonight } from "./words.js";

function progressOf(entry) {
  const own = sending.get(entry.id);
  if (own) return [own.lost ? messages.states.lost : messages.states.uploading, own.share];
  return [entry.state === "uploading" ? messages.states.unfinished : messages.states[entry.state], entry.share];
}

function entryRow(entry, act, resume) {
  const path = `/entries/${entry.id}`;
  const question = { upload: messages.confirmDelete, recording: messages.confirmDeleteResults, folder: messages.confirmForget }[entry.origin];
  const remove = () => (!entry.kept || confirm(format(question, { name: entry.name }))) && act("DELETE", path);
  const facts = [messages.kinds[entry.kind], entry.name, entry.kind === "video" && entry.size && sizeText(entry.size)].filter(Boolean);
  const about = el("small", {}, facts.join(" · "));
  const working = !["ready", "failed"].includes(entry.state);
  return el(
    "li",
    { id: `entry-${entry.id}`, "data-state": entry.state },
    entry.state === "ready"
      ? el("a", { href: reportAddress(entry), target: sending.size > 0 && "_blank" }, el("b", {}, entry.result), about)
      : el("div", {}, about, working ? [el("span", { class: "progress" }), el("progress", { max: 1 })] : el("span", { class: "trouble" }, messages.refusals[entry.failure])),
    entry.state === "uploading" && entry.kind === "video" && !sending.has(entry.id) && filePicker(messages.resume, { accept: "video/*,.mts,.mkv" }, resume),
    entry.state === "failed" && entry.kept && entry.failure !== "damaged_results" && button(messages.retry, () => act("POST", `${path}/retry`)),
    button(entry.origin === "folder" || !entry.kept ? messages.forget : messages.delete, remove, { class: "quiet" }),
  );
}

function recordingRow({ name, size_mb }, act) {
  const title = format(messages.recordings.numbered, { number: parseInt(name, 10) });
  const remove = () => confirm(format(messages.confirmDelete, { name: title })) && act("DELETE", `/api/v1/recordings/${name}`);
  return el(
    "li",
    {},
    el("div", {}, el("b", {}, title), el("small", {}, sizeText(size_mb * 1e6))),
    button(messages.recordings.judge, () => act("POST", `/recordings/${name}`, { date: tonight() })),
    button(messages.delete, remove, { class: "quiet" }),
  );
}

function day(date, entries, act, resume) {
  const matches = entries.some((entry) => entry.kind === "video" && entry.state === "ready");
  const night = matches && el("a", { class: "button", href: `/library/night/${date}?lang=${language}` }, messages.clubNight);
  return el("section", {}, el("header", {}, el("h2", {}, dateText(date)), night), el("ul", {}, entries.map((entry) => entryRow(entry, act, resume))));
}

export function showEntries(node, { entries, recordings }, act, resume) {
  const key = [entries.map(({ id, state, result }) => [id, state, result, sending.has(id)]), recordings.map(({ name }) => name)];
  fillIfChanged(node, key, () => [
    [...new Set(entries.map(({ date }) => date))].map((date) => day(date, entries.filter((entry) => entry.date === date), act, resume)),
    recordings.length > 0 && el("section", { id: "recordings" }, el("h2", {}, messages.recordings.title), el("ul", {}, recordings.map((each) => recordingRow(each, act)))),
  ]);
  for (const entry of entries) {
    const bar = node.querySelector(`#entry-${entry.id} progress`);
    if (!bar) continue;
    const [message, share] = progressOf(entry);
    setText(bar.previousSibling, shareText(message, share));
    bar.value = share ?? 0;
  }
}
