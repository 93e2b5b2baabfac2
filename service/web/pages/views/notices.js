// Notices of what is wrong with the connection, the camera or the table, worst first.

import { el, fillIfChanged } from "../lib/dom.js";
import { live, onChange, pitchInView } from "../lib/live.js";
import { messages } from "../lib/text.js";

// `more` returns further notices, each as [id, severity, a function that builds its content, and
// anything else that it depends on].
export function noticesView(more = () => []) {
  const node = el("div", { id: "notices", role: "alert" });
  onChange(() => {
    const phase = live.status?.phase;
    const grave = live.lost ? "lost" : ["camera_lost", "interrupted", "no_pitch"].includes(phase) && phase;
    const notices = [...(grave ? [[grave, "grave", () => messages.troubles[grave]]] : []), ...(live.lost ? [] : more())];
    const build = ([id, severity, content]) => el("div", { class: `notice ${severity}`, "data-notice": id }, content());
    fillIfChanged(node, notices, () => notices.map(build));
    document.body.classList.toggle("stale", !pitchInView());
    document.body.classList.toggle("lost", live.lost);
  });
  return node;
}

export function stageView(...content) {
  const [waiting, synthetic] = [el("p", { class: "waiting" }), el("span", { class: "badge" }, messages.synthetic)];
  onChange(() => {
    const phase = live.status?.phase ?? "searching";
    Object.assign(waiting, { hidden: live.lost || pitchInView(), textContent: messages.phases[phase] });
    synthetic.hidden = !live.status?.synthetic;
  });
  return el("div", { id: "stage" }, content, waiting, synthetic);
}
