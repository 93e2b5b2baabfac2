// Shows one piece's answers at a time, under the reader's choice of ball and of ends. All of them are in the markup.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const views = all(".view");
const chosen = { ball: views[0].dataset.ball, way: views[0].dataset.way, piece: null, offside: false };

function show() {
  const ofBall = views.filter((each) => each.dataset.ball === chosen.ball);
  const view = ofBall.find((each) => each.dataset.way === chosen.way) ?? ofBall[0];
  for (const each of views) each.hidden = each !== view;
  const answers = all(".answer", view);
  const offsides = answers.filter((answer) => answer.dataset.question === "offside");
  const first = (chosen.offside && offsides[0]) || answers[0];
  const shown = chosen.piece ? answers.filter((answer) => answer.dataset.piece === chosen.piece) : [first];
  for (const answer of answers) {
    answer.hidden = !shown.includes(answer);
    answer.classList.toggle("headline", answer === shown[0]);
  }
  for (const marker of all(".piece")) {
    const isBall = marker.value !== "ball" || marker.dataset.ball === chosen.ball;
    marker.dataset.offside = offsides.find((answer) => answer.dataset.piece === marker.value)?.dataset.verdict ?? "";
    marker.setAttribute("aria-pressed", isBall && marker.value === shown[0].dataset.piece);
  }
}

// A base is far smaller than a fingertip here, so a tap means the nearest piece.
function nearestPiece({ clientX, clientY }) {
  const distance = (marker) => {
    const { x, y, width, height } = marker.getBoundingClientRect();
    return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
  };
  return all(".piece").sort((one, other) => distance(one) - distance(other))[0];
}

document.getElementById("table").addEventListener("click", (event) => {
  const marker = event.detail ? nearestPiece(event) : event.target.closest(".piece");
  if (!marker) return;
  const choosesBall = marker.value === "ball" && marker.dataset.ball !== chosen.ball;
  Object.assign(chosen, choosesBall ? { ball: marker.dataset.ball, piece: null } : { piece: marker.value });
  show();
  document.querySelector(".view:not([hidden]) .headline").scrollIntoView({ block: "nearest" });
});

document.getElementById("views").addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  chosen[target.name] = target.value;
  chosen.offside = target.name === "way"; // which is what that question is for
  if (chosen.offside && chosen.piece === "ball") chosen.piece = null;
  show();
});

for (const styled of all("[data-style]")) styled.style.cssText = styled.dataset.style;
for (const copy of all("img[data-name]:not([src])")) copy.src = document.querySelector(`[data-name="${copy.dataset.name}"][src]`).src;
document.getElementById("hint").hidden = false;
show();
