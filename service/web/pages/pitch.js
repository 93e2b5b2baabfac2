// The pitch from above. Units are millimetres; SVG's y points down, so every y is negated.

import { tag } from "./words.js";

const GOAL = { width: 125, depth: 60 };
const SURROUND = { x: 85, y: 50 };
const TAP_REACH_PX = 32; // a base is far smaller than a finger
const CROWDED_MM = 70;
const ENDS = { left: -1, right: 1 };
const SIDES = { bottom: -1, top: 1 };

function shape(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

function box(kind, x1, x2, y1, y2) {
  const [width, height] = [Math.abs(x2 - x1), Math.abs(y2 - y1)];
  return shape("rect", { class: kind, x: Math.min(x1, x2), y: -Math.max(y1, y2), width, height });
}

// Pairs of [across, along] from one end of a line to the other.
function course({ stations, middles }, half) {
  const inner = stations.map((along, n) => [middles[n], along]).filter(([, along]) => Math.abs(along) < half);
  return [[middles[0], -half], ...inner, [middles.at(-1), half]];
}

function paintedLine(line, usual, half, lengthwise) {
  const points = course(line ?? { stations: [], middles: [usual] }, half)
    .map(([across, along]) => (lengthwise ? `${along},${-across}` : `${across},${-along}`))
    .join(" ");
  return shape("polyline", { class: line ? "paint" : "paint missing", points });
}

function markings(pitch) {
  const [x, y, sizes] = [pitch.length / 2, pitch.width / 2, pitch.markings];
  const parts = [box("cloth", -x, x, -y, y), paintedLine(pitch.centre_line, 0, y)];
  if (sizes.centre_circle_radius) parts.push(shape("circle", { class: "paint minor", r: sizes.centre_circle_radius }));
  for (const [name, sign] of Object.entries(SIDES)) parts.push(paintedLine(pitch.touchlines[name], sign * y, x, true));
  for (const [name, sign] of Object.entries(ENDS)) {
    for (const area of ["penalty_area", "goal_area"]) {
      const [depth, width] = [sizes[`${area}_depth`], sizes[`${area}_width`]];
      if (depth && width) parts.push(box("paint minor", sign * x, sign * (x - depth), -width / 2, width / 2));
    }
    if (sizes.penalty_spot) parts.push(shape("circle", { class: "paint minor", cx: sign * (x - sizes.penalty_spot), r: 1.5 }));
    parts.push(
      paintedLine(pitch.goal_lines[name], sign * x, y),
      paintedLine(pitch.shooting_lines[name], (sign * x) / 2, y),
      box("goal", sign * x, sign * (x + GOAL.depth), -GOAL.width / 2, GOAL.width / 2),
    );
  }
  return parts;
}

// Home is round and away is square, so colour is never the only cue.
function piece(figure, chosen, inPlay) {
  const r = figure.radius;
  const base =
    figure.team === "away"
      ? shape("rect", { class: "base", x: -r, y: -r, width: 2 * r, height: 2 * r, rx: r / 3 })
      : shape("circle", { class: "base", r });
  const flags = { lying: figure.lying, remembered: !figure.seen, parked: figure.parked, chosen };
  const kinds = ["figure", figure.team, figure.role, inPlay && `offside-${figure.offside.verdict}`];
  kinds.push(...Object.keys(flags).filter((flag) => flags[flag]));
  return shape(
    "g",
    { class: kinds.filter(Boolean).join(" "), transform: `translate(${figure.x} ${-figure.y})` },
    shape("circle", { class: "halo", r: r + 8 }),
    base,
  );
}

// Twenty names would cover the pieces, so only those that the cards mention are shown.
function mentioned(figure, inPlay) {
  if (figure.role === "keeper" || figure.parked) return false;
  return (inPlay && ["yes", "close"].includes(figure.offside.verdict)) || ["no", "close"].includes(figure.distance.verdict);
}

// A name goes on the side that is away from the nearest piece.
function name(figure, others) {
  const apart = (other) => Math.hypot(other.x - figure.x, other.y - figure.y);
  const [nearest] = others.filter((other) => other !== figure && apart(other) < CROWDED_MM).sort((a, b) => apart(a) - apart(b));
  const down = nearest && nearest.y > figure.y ? 1 : -1;
  const place = { class: "name", x: figure.x, y: -figure.y + down * (figure.radius + 10), dy: down > 0 ? "0.8em" : 0 };
  return shape("text", place, tag(figure));
}

function pieces(position, pitch, chosenId) {
  const { ball } = position;
  const [x, y] = [pitch.length / 2, pitch.width / 2];
  const inPlay = ball?.out.verdict !== "yes";
  const blind = position.blind_spots.map((spot) => box("", spot.x_min, spot.x_max, spot.y_min, spot.y_max));
  const parts = [shape("g", { class: "blind-spots" }, ...blind)];
  if (inPlay && ball?.shootable.verdict === "yes") {
    const line = pitch.shooting_lines[ball.x < 0 ? "left" : "right"];
    const edge = course(line, y).map(([across, along]) => `${across},${-along}`);
    const goalX = Math.sign(ball.x) * x;
    parts.push(shape("polygon", { class: "shooting-area", points: `${edge.join(" ")} ${goalX},${-y} ${goalX},${y}` }));
  }
  for (const line of position.offside_lines) {
    const kind = line.sure ? "offside-line" : "offside-line unsure";
    parts.push(shape("line", { class: kind, x1: line.x, x2: line.x, y1: -y - 25, y2: y + 25 }));
  }
  if (position.ring) parts.push(shape("circle", { class: "distance-ring", cx: ball.x, cy: -ball.y, r: position.ring }));
  parts.push(...position.figures.map((figure) => piece(figure, figure.id === chosenId, inPlay)));
  if (ball) {
    const place = { class: ball.seen ? "" : "remembered", transform: `translate(${ball.x} ${-ball.y})` };
    const mark = shape("circle", { class: "ball-mark", r: ball.radius / 3 });
    parts.push(shape("g", place, shape("circle", { class: "ball", r: ball.radius }), mark));
  }
  const others = ball ? [...position.figures, ball] : position.figures;
  const named = position.figures.filter((figure) => figure.id === chosenId || mentioned(figure, inPlay));
  return [...parts, ...named.map((figure) => name(figure, others))];
}

export function pitchView(svg, onChoose) {
  const [fixed, moving] = [shape("g", {}), shape("g", {})];
  let drawn = null;
  let figures = [];
  svg.append(fixed, moving);

  // Not `click`: the pieces are redrawn between a finger's press and its release.
  svg.addEventListener("pointerdown", (event) => {
    const toScreen = svg.getScreenCTM();
    const apart = (figure) => {
      const at = new DOMPoint(figure.x, -figure.y).matrixTransform(toScreen);
      return Math.hypot(at.x - event.clientX, at.y - event.clientY);
    };
    const [nearest] = figures.filter((figure) => apart(figure) < TAP_REACH_PX).sort((a, b) => apart(a) - apart(b));
    onChoose(nearest?.id ?? null);
  });

  return (pitch, position, chosenId) => {
    if (pitch !== drawn) {
      const [x, y] = [pitch.length / 2 + SURROUND.x, pitch.width / 2 + SURROUND.y];
      svg.setAttribute("viewBox", `${-x} ${-y} ${2 * x} ${2 * y}`);
      fixed.replaceChildren(...markings(pitch));
      drawn = pitch;
    }
    figures = position.figures;
    moving.replaceChildren(...pieces(position, pitch, chosenId));
  };
}
