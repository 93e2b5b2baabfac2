// The pitch from above, with its pieces, turned to where the referee stands.

import { fill, fillIfChanged, svgEl } from "../lib/dom.js";
import { ignoreSecondTap } from "../lib/double-taps.js";
import { live, pitchInView, redraw } from "../lib/live.js";
import { prefs } from "../lib/prefs.js";
import { decimal, figureLabel, messages, opponent, teamName } from "../lib/text.js";
import { placeLabels, widthInEms } from "./labels.js";
import { pieceOf } from "./magnifier.js";
import { box, linePoints, markings, USUAL_PITCH } from "./markings.js";
import { shownFaults } from "./placement-guide.js";

const MARGIN_MM = { x: 105, y: 36 };
const TAP_REACH_PX = 32; // a base is far smaller than a finger
const LABEL_SIZE = { mm: 22, px: 10 }; // whichever is larger
const END_FONT_MM = { least: 26, most: 36 };

const translate = ({ x, y }) => `translate(${x} ${-y})`;

// Returns the arrow for a direction in the camera's picture, given in quarter turns clockwise from its top.
export const arrow = (quarter) => ["↑", "→", "↓", "←"][(quarter + (prefs.turn ?? 0)) % 4];

export const attackerKnown = () => Boolean(live.match?.play?.sure && live.match.play.attacker && live.match.ends_from !== "guessed");

// Whether the ball is in the half that the attacker defends, where it is not shootable.
export function inOwnHalf({ ball, home_end }) {
  if (!ball || !attackerKnown()) return false;
  return (ball.x < 0 === (home_end === "left")) === (live.match.play.attacker === "home");
}

// Distance is owed only by the side that does not have the ball.
export const owesDistance = ({ team, team_sure }) => !(team_sure && live.match?.play?.sure && team === live.match.play.attacker);

// Only the side that has the ball can be offside.
export const mayBeAttacking = ({ team, team_sure }) => !(team_sure && live.match?.play?.sure && team === opponent(live.match.play.attacker) && live.match.play.attacker);

function base(team, r, kind = "base") {
  const square = { class: kind, x: -r, y: -r, width: 2 * r, height: 2 * r, rx: r / 3 };
  return team === "away" ? svgEl("rect", square) : svgEl("circle", { class: kind, r });
}

function piece(figure, chosen, inPlay, accused) {
  const flags = { lying: figure.lying, remembered: !figure.seen, parked: figure.parked, chosen, accused };
  const kinds = ["figure", figure.team, figure.role, inPlay && `offside-${figure.offside.verdict}`];
  kinds.push(...Object.keys(flags).filter((flag) => flags[flag]));
  const place = { class: kinds.filter(Boolean).join(" "), transform: translate(figure), "data-id": figure.id };
  return svgEl("g", place, svgEl("circle", { class: "halo", r: figure.radius + 8 }), base(figure.team, figure.radius));
}

function target({ place, ball, figure, team, left, there }, position) {
  if (!place) return null;
  const now = pieceOf({ ball, figure }, position);
  const leads = now && !there && left !== null;
  return svgEl(
    "g",
    { class: there ? "target there" : "target" },
    leads && svgEl("line", { x1: now.x, y1: -now.y, x2: place.x, y2: -place.y }),
    svgEl("g", { transform: translate(place) }, base(ball ? null : team, place.radius + 5, "outline")),
  );
}

function targetLabel({ place, ball, figure, there }, position) {
  const now = pieceOf({ ball, figure }, position);
  if (place) return there && { text: "✓", place, kind: "there" };
  return now && !there && { text: messages.takeOff, place: now, kind: "left" };
}

const cross = (place, kind) => svgEl("path", { class: kind, transform: translate(place), d: "M-26 0h14M12 0h14M0-26v14M0 12v14" });

function lines(position, pitch, inPlay, distance) {
  const [{ ball }, x, y] = [position, pitch.length / 2, pitch.width / 2];
  const parts = [];
  if (inPlay && ball?.shootable.verdict === "yes" && !inOwnHalf(position)) {
    const edge = linePoints(pitch.shooting_lines[ball.x < 0 ? "left" : "right"], y).map(([across, along]) => `${across},${-along}`);
    const goalX = Math.sign(ball.x) * x;
    parts.push(svgEl("polygon", { class: "shooting-area", points: `${edge.join(" ")} ${goalX},${-y} ${goalX},${y}` }));
  }
  const play = live.match.play;
  const ownLine = ({ defender }) => play?.sure && position.figures.find(({ id }) => id === defender)?.team === play.attacker;
  for (const line of position.offside_lines.filter((each) => !ownLine(each))) {
    const kind = line.sure ? "offside-line" : "offside-line unsure";
    parts.push(svgEl("line", { class: kind, x1: line.x, x2: line.x, y1: -y - 25, y2: y + 25 }));
  }
  const ring = distance ? "distance-ring asked" : "distance-ring";
  if (inPlay && position.ring) parts.push(svgEl("circle", { class: ring, cx: ball.x, cy: -ball.y, r: position.ring }));
  return parts;
}

// Returns the painted spots of the pre-match check, each with what was `found` there once it has been measured.
function checkSpots(spots, pitch) {
  const reach = pitch.length / 2 - pitch.markings.penalty_spot;
  return Object.entries(spots ?? {}).map(([name, found]) => ({ x: { left: -reach, centre: 0, right: reach }[name], y: 0, radius: 22, found }));
}

const spotOutline = (spot) => svgEl("g", { class: spot.found?.good ? "target there" : "target", transform: translate(spot) }, base(null, spot.radius, "outline"));
const spotLabel = (spot) => spot.found && { text: `${decimal(spot.found.error)} mm`, place: spot, kind: spot.found.good ? "there" : "left" };

// Returns the `shapes` to draw and the `labels` to place. `bare` leaves out what only matters in play. `subject` is the id
// of a call whose place and offender are marked.
function pieces(position, pitch, { chosen, distance, guide, bare, spots, subject }) {
  const [places, faults] = [guide?.places ?? [], shownFaults(guide, distance)];
  const { ball, figures } = position;
  const inPlay = !bare && ball?.out.verdict !== "yes";
  // Twenty names would cover the pieces, so only those that the page mentions are shown.
  const mentioned = (figure) =>
    figure.role !== "keeper" &&
    !figure.parked &&
    ((inPlay && mayBeAttacking(figure) && ["yes", "close"].includes(figure.offside.verdict)) || (distance && owesDistance(figure) && ["no", "close"].includes(figure.distance.verdict)));
  const waiting = live.match.open.filter(({ id }) => id === subject);
  const involved = [...faults, ...waiting, ...places.filter(({ there, place }) => place && !there)].map(({ figure }) => figure);
  const named = figures.filter((figure) => figure.id === chosen || mentioned(figure) || involved.includes(figure.id));
  const shapes = [
    svgEl("g", { class: "blind-spots" }, position.blind_spots.map((spot) => box("", spot.x_min, spot.x_max, spot.y_min, spot.y_max))),
    !bare && lines(position, pitch, inPlay, distance),
    checkSpots(spots, pitch).map(spotOutline),
    figures.map((figure) => piece(figure, figure.id === chosen, inPlay && mayBeAttacking(figure), figure.id === waiting[0]?.figure)),
    waiting.map((call) => cross(call, "incident")),
    ball &&
      svgEl(
        "g",
        { class: ball.seen ? "" : "remembered", transform: translate(ball) },
        svgEl("circle", { class: "ball-glow", r: 2.2 * ball.radius }), // or it would be lost among white bases
        svgEl("circle", { class: "ball", r: ball.radius }),
        svgEl("circle", { class: "ball-mark", r: ball.radius / 3 }),
      ),
    places.map((each) => target(each, position)),
  ];
  const labels = [...named.map((figure) => ({ text: figureLabel(figure), place: figure })), ...places.map((each) => targetLabel(each, position)), ...checkSpots(spots, pitch).map(spotLabel)];
  return { shapes, labels: labels.filter(Boolean) };
}

// Each team's name stands behind the goal that it defends. A long one is made smaller, and never cut.
function ends(pitch, { names, home_end }, turn, fontMm) {
  return [-1, 1].map((sign) => {
    const team = sign < 0 === (home_end === "left") ? "home" : "away";
    const text = `${team === "home" ? "●" : "■"} ${teamName(names, team)}`;
    const place = `translate(${sign * (pitch.length / 2 + 83)} 0) rotate(${turn % 2 ? -90 * turn : 90 * sign})`;
    const size = Math.min(Math.max(fontMm, END_FONT_MM.least), END_FONT_MM.most, pitch.width / widthInEms(text));
    return svgEl("text", { class: "end", transform: place, dy: "0.35em", "font-size": size }, text);
  });
}

// `onChoose` is given the id of a tapped figure, or "ball". `onPlace` is given any tapped point of the pitch, as [x, y];
// such a view draws a pitch of the usual size if none has been measured.
export function pitchView(onChoose, onPlace) {
  const [fixed, moving, labelLayer] = [svgEl("g"), svgEl("g"), svgEl("g")];
  const turned = svgEl("g", {}, fixed, moving);
  const svg = svgEl("svg", { class: "pitch", role: "img", "aria-label": messages.pitchFromAbove }, turned, labelLayer);
  const shownPitch = () => live.pitch ?? (onPlace && USUAL_PITCH);

  function choosePiece(event) {
    const { ball, figures } = live.position;
    const distanceTo = ({ x, y }) => {
      const place = new DOMPoint(x, -y).matrixTransform(turned.getScreenCTM());
      return Math.hypot(place.x - event.clientX, place.y - event.clientY);
    };
    const all = ball ? [...figures, { ...ball, id: "ball" }] : figures;
    const [nearest] = all.filter((each) => distanceTo(each) < TAP_REACH_PX).sort((a, b) => distanceTo(a) - distanceTo(b));
    if (!nearest) return;
    ignoreSecondTap(event.clientX, event.clientY);
    onChoose(nearest.id);
  }

  function choosePlace(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(turned.getScreenCTM().inverse());
    const within = (mm, size) => Math.round(Math.min(Math.max(mm, -size / 2), size / 2));
    onPlace([within(x, shownPitch().length), within(-y, shownPitch().width)]);
  }

  // Not `click`: the pieces are redrawn between a finger's press and its release.
  svg.addEventListener("pointerup", (event) => (onPlace ? choosePlace(event) : onChoose && live.position && choosePiece(event)));
  // Cancels the click that follows, which would land on the panel that has just opened.
  svg.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());

  let [drawn, sizePx] = [[], null];
  new ResizeObserver(([{ contentRect }]) => contentRect.width && redraw((sizePx = contentRect))).observe(svg);

  function draw({ chosen = null, turn = 0, distance = false, guide = null, bare = false, spots = null, subject = null, place = null } = {}) {
    const [pitch, { match }, position] = [shownPitch(), live, onPlace && !pitchInView() ? null : live.position];
    const now = [pitch, position, match, chosen, turn, distance, guide, spots, subject, place, sizePx];
    if (!pitch || !match || now.every((each, n) => each === drawn[n])) return;
    drawn = now;
    const [x, y] = [pitch.length / 2 + MARGIN_MM.x, pitch.width / 2 + MARGIN_MM.y];
    const [across, down] = turn % 2 ? [y, x] : [x, y];
    const mmPerPx = sizePx ? Math.max((2 * across) / sizePx.width, (2 * down) / Math.max(sizePx.height, 1)) : 1;
    const fontMm = Math.round(Math.max(LABEL_SIZE.mm, LABEL_SIZE.px * mmPerPx));
    svg.setAttribute("viewBox", `${-across} ${-down} ${2 * across} ${2 * down}`);
    turned.setAttribute("transform", `rotate(${90 * turn})`);
    fillIfChanged(fixed, [pitch, match.names, match.home_end, turn, fontMm], () => [markings(pitch), ends(pitch, match, turn, fontMm)]);
    const { shapes = [], labels } = position ? pieces(position, pitch, { chosen, distance, guide, bare, spots, subject }) : {};
    fill(moving, ...shapes, place && cross({ x: place[0], y: place[1] }, "incident place"));
    fill(labelLayer, labels && placeLabels(labels, position, { turn, fontMm, room: { x: x - END_FONT_MM.most - 8, y } }));
  }
  return { svg, draw };
}
