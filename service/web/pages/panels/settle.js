// The "Settle it" panel: one piece's verdicts at the moment it was tapped, and a magnified picture of the one in dispute.

import { errorText } from "../lib/actions.js";
import { Declined, fetchApi } from "../lib/api.js";
import { button, el, fill } from "../lib/dom.js";
import { live, pitchInView } from "../lib/live.js";
import { figureLabel, judgementText, language, messages, teamName } from "../lib/text.js";
import { hint, open } from "./panel.js";

const PICTURE_MS = 6000;

export function openSettle(id) {
  const piece = id === "ball" ? live.position.ball : live.position.figures.find((figure) => figure.id === id);
  if (!piece || !pitchInView()) return;
  const ofBall = piece.out?.verdict === "yes" ? ["in_goal", "out"] : ["shootable", "in_goal", "out"]; // one that is out cannot be shot
  const conditions = id === "ball" ? ofBall : ["offside", "distance"];
  const whose = piece.team && teamName(live.match.names, piece.team);
  const title = [messages.settleIt, id === "ball" ? messages.ball : figureLabel(piece), whose, piece.lying && messages.lying].filter(Boolean).join(" · ");

  open("settle", title, ({ atClose }) => {
    const figure = el("figure", { class: "close-up" });
    const objectUrls = [];
    let asked = null;
    atClose(() => objectUrls.forEach(URL.revokeObjectURL));

    async function magnify(condition) {
      asked = condition;
      for (const row of rows) row.setAttribute("aria-pressed", String(row.value === condition));
      fill(figure, hint(messages.loading));
      try {
        const jpeg = await fetchApi("POST", "/close-up", { condition, figure: id === "ball" ? null : id, language }, PICTURE_MS);
        objectUrls.push(URL.createObjectURL(jpeg));
        if (asked === condition) fill(figure, el("img", { src: objectUrls.at(-1), alt: messages.closeUp }));
      } catch (error) {
        if (!(error instanceof Declined)) throw error;
        fill(figure, hint(errorText(error)));
      }
    }

    const margin = (condition) => Math.abs(piece[condition].margin ?? 1e6);
    conditions.sort((a, b) => margin(a) - margin(b)); // the smallest margin is the one in dispute
    const rows = conditions.map((condition) => {
      const judgement = piece[condition];
      const parts = [el("h2", {}, messages.questions[condition]), el("strong", {}, messages.answers[judgement.verdict]), el("p", {}, judgementText(judgement, condition))];
      return button(parts, () => magnify(condition), { class: "light", value: condition, "data-verdict": judgement.verdict });
    });
    magnify(conditions[0]);
    const guessed = id !== "ball" && live.position.ends_from === "guessed" && hint(messages.ifEndsAsGuessed);
    const verdicts = el("div", { class: "verdicts" }, rows, guessed, hint(messages.closeUpHint), button(messages.measureAgain, () => openSettle(id)));
    return el("div", { class: "beside" }, figure, verdicts);
  });
}
