// Judgements in the referee's words.

export const ANSWERS = { yes: "Yes", no: "No", close: "Too close", unseen: "Cannot see" };

const HIDDEN = {
  camera: "The camera has moved",
  ball: "The ball is not in sight",
  which_ball: "More than one piece could be the ball",
  line: "A line was not found",
  figure: "The figure is hidden",
  team: "The figure's team is not clear",
  defender: "A defender may be hidden",
};

// For a positive margin, and for a negative one.
const AGAINST = {
  shooting_line: ["inside the area", "short of the area"],
  goal_line: ["over the goal line", "short of crossing"],
  touchline: ["over the touchline", "short of crossing"],
  ball: ["past the ball", "behind the ball"],
  defender: ["past the line", "behind the line"],
  defender_in_area: ["of defender in the area", "from defender to area"],
};

function amount({ margin, sigma }) {
  const mm = Math.abs(margin);
  return mm > 30 ? `${mm.toFixed(0)}\u00a0mm` : `${mm.toFixed(1)}\u00a0±\u00a0${Math.max(sigma, 0.1).toFixed(1)}\u00a0mm`;
}

export function detail(judgement, measures = AGAINST[judgement.against]) {
  if (judgement.hidden) return HIDDEN[judgement.hidden] ?? "";
  if (judgement.against === "goal_frame") return "It may be beside or behind the net";
  if (judgement.margin === null || !measures) return "";
  return `${amount(judgement)} ${measures[judgement.margin > 0 ? 0 : 1]}`;
}

export const distanceDetail = (judgement) => detail(judgement, ["to spare", "too near"]);

export function tag(figure) {
  const letter = figure.team?.[0].toUpperCase() ?? "";
  if (figure.role !== "field") return `${figure.team ?? ""} ${figure.role}`.trim();
  return `${letter}${figure.id}${figure.team_sure ? "" : "?"}`;
}
