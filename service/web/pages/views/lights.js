// The verdict lights: shootable, and under it in goal, out, offside and distance.

import { el, setText } from "../lib/dom.js";
import { live, pitchInView } from "../lib/live.js";
import { figureLabel, judgementText, messages } from "../lib/text.js";
import { attackerKnown, inOwnHalf, mayBeAttacking, owesDistance } from "./pitch.js";

const NO_BALL = { verdict: "unseen", margin: null, hidden: "ball" };

const having = (figures, condition, verdict) => figures.filter((figure) => figure[condition].verdict === verdict);
const names = (figures) => figures.map(figureLabel).join(", ");
const bothEndsSeen = () => Boolean(live.pitch?.goal_lines.left && live.pitch.goal_lines.right);
const nobody = (unseen) => (unseen.length || !bothEndsSeen() ? messages.nobodyInSight : messages.nobody);

// Each of the next three returns [verdict, answer, line of detail].
const ofBall = (judgement) => [judgement.verdict, messages.answers[judgement.verdict], judgementText(judgement)];

function offside(figures, guessed) {
  const [yes, close, unseen] = ["yes", "close", "unseen"].map((verdict) => having(figures, "offside", verdict));
  const [first] = [...yes, ...close];
  // A hand is over some figure most of the time, which is not worth an alarm.
  const open = unseen.find((figure) => figure.offside.hidden !== "figure");
  const line = guessed ? messages.ifEndsAsGuessed : first ? `${figureLabel(first)}: ${judgementText(first.offside)}` : open ? judgementText(open.offside) : "";
  // While possession is in doubt, a figure of the side that probably defends is only a question.
  const attacker = live.match?.play?.attacker;
  const sure = yes.filter(({ team }) => !attacker || team === attacker);
  if (sure.length) return ["yes", names(sure), line];
  if (yes.length) return ["close", `${names(yes)}?`, line];
  if (close.length) return ["close", messages.answers.close, line];
  if (open) return ["unseen", messages.answers.unseen, line];
  return ["no", nobody(unseen), ""];
}

function distance(figures, ball) {
  const [near, close, unseen] = ["no", "close", "unseen"].map((verdict) => having(figures, "distance", verdict));
  const [first] = [...close, ...near];
  const listed = [...near.map(figureLabel), ...close.map((figure) => `${figureLabel(figure)}?`)].join(", ");
  if (!ball || ball.out.hidden === "ball") return ofBall(NO_BALL);
  if (first) return [close.length ? "close" : "no", listed, `${figureLabel(first)}: ${judgementText(first.distance, "distance")}`];
  if (unseen.length && unseen.length === figures.length) return ofBall(unseen[0].distance);
  return ["no", nobody(unseen), ""];
}

function verdicts(position) {
  const { ball, ends_from } = position;
  const figures = position.figures.filter((figure) => figure.role !== "keeper" && !figure.parked);
  // A green "Yes" beside a referred goal would be read as the answer to it.
  const mayBeOut = ball?.out.verdict === "close" && live.match?.play?.live === false;
  const dead = (ball?.out.verdict === "yes" || mayBeOut) && ["no", "–", mayBeOut ? messages.ballMayBeOut : messages.ballIsOut];
  const ownHalf = ball?.shootable.verdict !== "unseen" && inOwnHalf(position) && ["no", messages.answers.no, messages.ownHalf];
  const [verdict, answer, line] = ofBall(ball?.shootable ?? NO_BALL);
  const doubt = verdict === "yes" && !attackerKnown();
  return {
    shootable: dead || ownHalf || [verdict, answer, doubt ? `${line}\n${messages.ifAttacked}` : line],
    in_goal: ofBall(ball?.in_goal ?? NO_BALL),
    out: ball?.in_goal.verdict === "yes" ? ["no", "–", ""] : ofBall(ball?.out ?? NO_BALL), // a goal is out of play too, but nobody calls it so
    offside: dead || offside(figures.filter(mayBeAttacking), ends_from === "guessed"),
    distance: distance(figures.filter(owesDistance), ball),
  };
}

export function lightsView() {
  const lights = Object.keys(messages.conditions).map((id) =>
    el("article", { id, class: "light" }, el("h2", {}, messages.conditions[id]), el("strong"), el("p")),
  );
  function draw(distanceAsked) {
    const current = pitchInView() ? verdicts(live.position) : {};
    for (const light of lights) {
      const [verdict, answer, line] = current[light.id] ?? ["unseen", messages.answers.unseen, ""];
      light.dataset.verdict = verdict;
      light.hidden = light.id === "distance" && !distanceAsked;
      setText(light.querySelector("strong"), answer);
      setText(light.querySelector("p"), line);
    }
  }
  return { node: el("section", { id: "lights" }, lights), draw };
}
