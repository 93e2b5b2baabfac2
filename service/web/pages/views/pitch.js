// The pitch from above, with its pieces, turned to where the referee stands.

import { fill, fillIfChanged, svgEl } from "../lib/dom.js";
import { ignoreSecondTap } from "../lib/double-taps.js";
import { live } from "../lib/live.js";
import { prefs } from "../lib/prefs.js";
import { decimal, figureLabel, messages, teamName } from "../lib/text.js";
import { pieceOf } from "./magnifier.js";
import { box, linePoints, markings } from "./markings.js";
import { shownFaults } from "./placement-guide.js";

const MARGIN_MM = { x: 105, y: 36 };
const TAP_REACH_PX = 32; // a base is far smaller than a finger
const CROWDED_MM = 70;
const MAX_LABEL_LENGTH = 26;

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

// Returns a label that is upright however the pitch is turned, on the side away from the nearest piece.
function label(text, place, others, turn, kind = "name") {
  const distanceTo = (each) => Math.hypot(each.x - place.x, each.y - place.y);
  const [nearest] = others.filter((each) => distanceTo(each) > 0 && distanceTo(each) < CROWDED_MM).sort((a, b) => distanceTo(a) - distanceTo(b));
  const [dx, dy] = nearest ? [nearest.x - place.x, nearest.y - place.y] : [0, 0];
  const down = [dy, -dx, -dy, dx][turn] > 0 ? 1 : -1;
  const where = { transform: `${translate(place)} rotate(${-90 * turn})`, y: down * (place.radius + 11), dy: down > 0 ? "0.8em" : 0 };
  return svgEl("text", { class: kind, ...where }, text);
}

function target({ place, ball, figure, team, left, there }, position, turn) {
  const now = pieceOf({ ball, figure }, position);
  if (!place) return now && !there && label(messages.takeOff, now, [], turn, "name left");
  const outline = base(ball ? null : team, place.radius + 5, "outline");
  const leads = now && !there && left !== null;
  return svgEl(
    "g",
    { class: there ? "target there" : "target" },
    leads && svgEl("line", { x1: now.x, y1: -now.y, x2: place.x, y2: -place.y }),
    svgEl("g", { transform: translate(place) }, outline),
    there && label("✓", place, [], turn, "name left"),
  );
}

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

// The painted spots of the pre-match check, each with its error once it has been measured.
function checkSpots(spots, pitch) {
  const reach = pitch.length / 2 - pitch.markings.penalty_spot;
  return Object.entries(spots).map(([name, found]) => {
    const place = { x: { left: -reach, centre: 0, right: reach }[name], y: 0, radius: 22 };
    const outline = svgEl("g", { transform: translate(place) }, base(null, place.radius, "outline"));
    return svgEl("g", { class: found?.good ? "target there" : "target" }, outline, found && label(`${decimal(found.error)} mm`, place, [], 0, "name left"));
  });
}

// `bare` leaves out what only matters in play. `subject` is the id of a call whose place and offender are marked.
function pieces(position, pitch, { chosen, turn, distance, guide, bare, spots, subject }) {
  const [places, faults] = [guide?.places ?? [], shownFaults(guide, distance)];
  const { ball, figures } = position;
  const inPlay = !bare && ball?.out.verdict !== "yes";
  // Twenty names would cover the pieces, so only those that the page mentions are shown.
  const mentioned = (figure) =>
    figure.role !== "keeper" &&
    !figure.parked &&
    ((inPlay && ["yes", "close"].includes(figure.offside.verdict)) || (distance && owesDistance(figure) && ["no", "close"].includes(figure.distance.verdict)));
  const waiting = live.match.open.filter(({ id }) => id === subject);
  const involved = [...faults, ...waiting, ...places.filter(({ there, place }) => place && !there)].map(({ figure }) => figure);
  const named = figures.filter((figure) => figure.id === chosen || mentioned(figure) || involved.includes(figure.id));
  const spot = (call) => svgEl("path", { class: "incident", transform: translate(call), d: "M-26 0h14M12 0h14M0-26v14M0 12v14" });
  return [
    svgEl("g", { class: "blind-spots" }, position.blind_spots.map((spot) => box("", spot.x_min, spot.x_max, spot.y_min, spot.y_max))),
    !bare && lines(position, pitch, inPlay, distance),
    spots && checkSpots(spots, pitch),
    figures.map((figure) => piece(figure, figure.id === chosen, inPlay, figure.id === waiting[0]?.figure)),
    waiting.map(spot),
    ball &&
      svgEl(
        "g",
        { class: ball.seen ? "" : "remembered", transform: translate(ball) },
        svgEl("circle", { class: "ball-glow", r: 2.2 * ball.radius }), // or it would be lost among white bases
        svgEl("circle", { class: "ball", r: ball.radius }),
        svgEl("circle", { class: "ball-mark", r: ball.radius / 3 }),
      ),
    places.map((each) => target(each, position, turn)),
    named.map((figure) => label(figureLabel(figure), figure, ball ? [...figures, ball] : figures, turn)),
  ];
}

// Each team's name stands behind the goal that it defends.
function ends(pitch, { names, home_end }, turn) {
  return [-1, 1].map((sign) => {
    const team = sign < 0 === (home_end === "left") ? "home" : "away";
    const name = [...teamName(names, team)];
    const text = name.length > MAX_LABEL_LENGTH ? `${name.slice(0, MAX_LABEL_LENGTH - 1).join("")}…` : name.join("");
    const place = `translate(${sign * (pitch.length / 2 + 83)} 0) rotate(${turn % 2 ? -90 * turn : 90 * sign})`;
    return svgEl("text", { class: "end", transform: place, dy: "0.35em" }, `${team === "home" ? "●" : "■"} ${text}`);
  });
}

// `onChoose` is given a figure's id, or "ball".
export function pitchView(onChoose) {
  const [fixed, moving] = [svgEl("g"), svgEl("g")];
  const turned = svgEl("g", {}, fixed, moving);
  const svg = svgEl("svg", { class: "pitch", role: "img", "aria-label": messages.pitchFromAbove }, turned);

  // Not `click`: the pieces are redrawn between a finger's press and its release.
  svg.addEventListener("pointerup", (event) => {
    if (!live.position || !onChoose) return;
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
  });
  // Cancels the click that follows, which would land on the panel that has just opened.
  svg.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());

  let drawn = [];
  function draw({ chosen = null, turn = 0, distance = false, guide = null, bare = false, spots = null, subject = null } = {}) {
    const { pitch, position, match } = live;
    const now = [pitch, position, match, chosen, turn, distance, guide, spots, subject];
    if (!pitch || !match || now.every((each, n) => each === drawn[n])) return;
    drawn = now;
    const [x, y] = [pitch.length / 2 + MARGIN_MM.x, pitch.width / 2 + MARGIN_MM.y];
    svg.setAttribute("viewBox", turn % 2 ? `${-y} ${-x} ${2 * y} ${2 * x}` : `${-x} ${-y} ${2 * x} ${2 * y}`);
    turned.setAttribute("transform", `rotate(${90 * turn})`);
    fillIfChanged(fixed, [pitch, match.names, match.home_end, turn], () => [markings(pitch), ends(pitch, match, turn)]);
    fill(moving, position && pieces(position, pitch, { chosen, turn, distance, guide, bare, spots, subject }));
  }
  return { svg, draw };
}
