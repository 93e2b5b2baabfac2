// Notices above the pitch, worst first, and the frame round the pitch.

import { el, fillIfChanged } from "../lib/dom.js";
import { live, onChange, pitchInView } from "../lib/live.js";
import { messages } from "../lib/text.js";

// `current` returns the notices, each as [id, severity, a function that builds its content, and anything else that it
// depends on]. A lost connection replaces them all, since they may be out of date.
export function noticesView(current) {
  const node = el("div", { id: "notices", role: "alert" });
  onChange(() => {
    const notices = live.lost ? [["lost", "grave", () => messages.troubles.lost]] : current().filter(Boolean);
    const build = ([id, severity, content]) => el("div", { class: `notice ${severity}`, "data-notice": id }, content());
    fillIfChanged(node, notices, () => notices.map(build));
    document.body.classList.toggle("stale", !pitchInView());
    document.body.classList.toggle("lost", live.lost);
  });
  return node;
}

// With `explained`, it says why there is no pitch to see.
export function stageView(explained, ...content) {
  const [waiting, synthetic] = [el("p", { class: "waiting" }), el("span", { class: "badge" }, messages.synthetic)];
  onChange(() => {
    const phase = live.status?.phase ?? "searching";
    Object.assign(waiting, { hidden: live.lost || pitchInView(), textContent: messages.phases[phase] });
    synthetic.hidden = !live.status?.synthetic;
  });
  return el("div", { id: "stage" }, content, explained && waiting, synthetic);
}
