// Four handles to drag onto the corners of the pitch. Units are pixels of the camera's picture.

import { format } from "../lib/catalogue.js";
import { shape } from "../lib/dom.js";
import { say } from "../lib/words.js";

const HANDLE_PX = 28; // radius on the screen
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function cornersView({ size_px: [width, height], table, given }, shownWidth) {
  const inset = [[0.2, 0.2], [0.8, 0.2], [0.8, 0.8], [0.2, 0.8]].map(([x, y]) => [x * width, y * height]);
  const scale = table ? width / table.camera.size_px[0] : 1;
  const inside = ([x, y]) => [Math.min(Math.max(x, 0), width), Math.min(Math.max(y, 0), height)];
  const corners = (table?.corners_px.map(([x, y]) => [x * scale, y * scale]) ?? given.corners ?? inset).map(inside);
  const r = (HANDLE_PX * width) / shownWidth;
  const outline = shape("polygon");
  const svg = shape("svg", { class: "corners", viewBox: `0 0 ${width} ${height}` }, outline);

  corners.forEach((_, n) => {
    const cross = shape("path", { d: `M${-r / 2} 0h${r}M0 ${-r / 2}v${r}` });
    const handle = shape("g", { class: "handle", tabindex: 0, "aria-label": format(say.corner, { number: n + 1 }) }, shape("circle", { r }), cross);
    const pointed = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    let grip = null; // so that the corner does not jump under the finger
    function move(place) {
      corners[n] = inside(place);
      handle.setAttribute("transform", `translate(${corners[n]})`);
      outline.setAttribute("points", corners.join(" "));
    }
    handle.onpointerdown = (event) => {
      handle.setPointerCapture(event.pointerId);
      grip = [corners[n][0] - pointed(event).x, corners[n][1] - pointed(event).y];
    };
    handle.onpointermove = (event) => grip && move([pointed(event).x + grip[0], pointed(event).y + grip[1]]);
    handle.onpointerup = handle.onpointercancel = () => (grip = null);
    handle.onkeydown = ({ key }) => NUDGES[key] && move(corners[n].map((part, axis) => part + (NUDGES[key][axis] * r) / 8));
    move(corners[n]);
    svg.append(handle);
  });
  return { svg, text: () => corners.flat().map(Math.round).join(",") };
}
