// Four handles to drag onto the corners of the pitch. Units are pixels of the camera's picture.

import { format } from "../lib/catalogue.js";
import { svgEl } from "../lib/dom.js";
import { messages } from "../lib/text.js";

const HANDLE_PX = 28; // radius on the screen
const ARROW_KEY_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function cornersView({ size_px: [width, height], table, given }, shownWidth) {
  const inset = [[0.2, 0.2], [0.8, 0.2], [0.8, 0.8], [0.2, 0.8]].map(([x, y]) => [x * width, y * height]);
  const scale = table ? width / table.camera.size_px[0] : 1;
  const clamp = ([x, y]) => [Math.min(Math.max(x, 0), width), Math.min(Math.max(y, 0), height)];
  const corners = (table?.corners_px.map(([x, y]) => [x * scale, y * scale]) ?? given.corners ?? inset).map(clamp);
  const r = (HANDLE_PX * width) / shownWidth;
  const outline = svgEl("polygon");
  const svg = svgEl("svg", { class: "corners", viewBox: `0 0 ${width} ${height}` }, outline);

  corners.forEach((_, n) => {
    const cross = svgEl("path", { d: `M${-r / 2} 0h${r}M0 ${-r / 2}v${r}` });
    const handle = svgEl("g", { class: "handle", tabindex: 0, "aria-label": format(messages.corner, { number: n + 1 }) }, svgEl("circle", { r }), cross);
    const pointerPosition = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    let dragOffset = null; // so that the corner does not jump under the finger
    function move(place) {
      corners[n] = clamp(place);
      handle.setAttribute("transform", `translate(${corners[n]})`);
      outline.setAttribute("points", corners.join(" "));
    }
    handle.onpointerdown = (event) => {
      handle.setPointerCapture(event.pointerId);
      dragOffset = [corners[n][0] - pointerPosition(event).x, corners[n][1] - pointerPosition(event).y];
    };
    handle.onpointermove = (event) => dragOffset && move([pointerPosition(event).x + dragOffset[0], pointerPosition(event).y + dragOffset[1]]);
    handle.onpointerup = handle.onpointercancel = () => (dragOffset = null);
    handle.onkeydown = ({ key }) => ARROW_KEY_STEPS[key] && move(corners[n].map((part, axis) => part + (ARROW_KEY_STEPS[key][axis] * r) / 8));
    move(corners[n]);
    svg.append(handle);
  });
  return { svg, text: () => corners.flat().map(Math.round).join(",") };
}
