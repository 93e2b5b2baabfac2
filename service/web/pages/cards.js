// The verdict cards. Everything from the server goes in as text, never as markup.

import { ANSWERS, detail, distanceDetail, tag } from "./words.js";

const NO_BALL = { verdict: "unseen", margin: null, hidden: "ball" };
const MOST_LINES = 2; // more would push the other cards about during play

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function fill(id, verdict, answer, lines) {
  const card = document.getElementById(id);
  card.dataset.verdict = verdict;
  setText(card.querySelector("strong"), answer);
  setText(card.querySelector("p"), lines.slice(0, MOST_LINES).join("\n"));
}

function showBall(id, judgement) {
  fill(id, judgement.verdict, ANSWERS[judgement.verdict], [detail(judgement)]);
}

const having = (figures, condition, verdict) => figures.filter((figure) => figure[condition].verdict === verdict);
const names = (figures) => figures.map(tag).join(", ");

function showOffside(figures, guessed) {
  const [yes, close, unseen] = ["yes", "close", "unseen"].map((verdict) => having(figures, "offside", verdict));
  const lines = [...yes, ...close].map((figure) => `${tag(figure)}: ${detail(figure.offside)}`);
  if (guessed) lines.unshift("If the ends are as guessed");
  // A hand is over some figure most of the time, which is not worth an alarm.
  const open = unseen.find((figure) => figure.offside.hidden !== "figure");
  if (unseen.length) lines.push(open ? detail(open.offside) : `Hidden: ${names(unseen)}`);
  if (yes.length) fill("offside", "yes", names(yes), lines);
  else if (close.length) fill("offside", "close", ANSWERS.close, lines);
  else if (open) fill("offside", "unseen", ANSWERS.unseen, lines);
  else if (unseen.length) fill("offside", "no", "Nobody in sight", lines);
  else fill("offside", "no", figures.length ? "Nobody" : "No figures", figures.length ? lines : []);
}

// Distance is a right on request, so figures within it are listed without lighting the card.
function showDistance(figures, ball) {
  const [near, close, unseen] = ["no", "close", "unseen"].map((verdict) => having(figures, "distance", verdict));
  const lines = [...close, ...near].map((figure) => `${tag(figure)}: ${distanceDetail(figure.distance)}`);
  const listed = [...near.map(tag), ...close.map((figure) => `${tag(figure)} (close)`)].join(", ");
  if (!ball || ball.out.hidden === "ball") showBall("distance", NO_BALL);
  else if (listed) fill("distance", close.length ? "close" : "no", listed, lines);
  else if (!unseen.length) fill("distance", "no", figures.length ? "Nobody" : "No figures", []);
  else if (unseen.length === figures.length) showBall("distance", unseen[0].distance);
  else fill("distance", "no", "Nobody in sight", [`Hidden: ${names(unseen)}`]);
}

function showChosen(figure) {
  const card = document.getElementById("chosen");
  card.hidden = !figure;
  if (!figure) return;
  const line = (question, judgement, words) => `${question}: ${ANSWERS[judgement.verdict].toLowerCase()}. ${words}`;
  setText(card.querySelector("h2"), tag(figure) + (figure.lying ? ", lying" : ""));
  setText(
    card.querySelector("p"),
    `${line("Offside position", figure.offside, detail(figure.offside))}\n` +
      line("90 mm from the ball", figure.distance, distanceDetail(figure.distance)),
  );
}

export function showCards({ ball, figures, ends_from }, chosenId) {
  const inPlay = figures.filter((figure) => figure.role !== "keeper" && !figure.parked);
  for (const condition of ["in_goal", "out"]) showBall(condition, ball?.[condition] ?? NO_BALL);
  if (ball?.out.verdict === "yes") {
    for (const id of ["shootable", "offside"]) fill(id, "no", "\u2013", ["The ball is out of play"]);
  } else {
    showBall("shootable", ball?.shootable ?? NO_BALL);
    showOffside(inPlay, ends_from === "guessed");
  }
  showDistance(inPlay, ball);
  showChosen(figures.find((figure) => figure.id === chosenId));
}
