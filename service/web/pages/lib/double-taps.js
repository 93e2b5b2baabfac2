// Makes a double tap act once, on every page. Its second half would press the same key again, or whatever key has just
// appeared there. So for a moment after a tap, an invisible cover lies over that place. Other keys work at once.

const DOUBLE_TAP_MS = 500;
const FINGER_PX = 32; // how far from the first tap the second may land
const KEYS = "button, a[href], summary, label:has([type=checkbox]), [type=checkbox]";

const covers = new Set();

const within = (box, x, y) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

// Covers the point that was tapped and, if it is given, the box of the key there.
export function ignoreSecondTap(x, y, key = { left: x, right: x, top: y, bottom: y }) {
  const [left, top] = [Math.min(key.left, x - FINGER_PX), Math.min(key.top, y - FINGER_PX)];
  const [right, bottom] = [Math.max(key.right, x + FINGER_PX), Math.max(key.bottom, y + FINGER_PX)];
  const [cover, box] = [document.createElement("div"), { left, top, right, bottom }];
  cover.className = "tap-cover";
  Object.assign(cover.style, { left: `${left}px`, top: `${top}px`, width: `${right - left}px`, height: `${bottom - top}px` });
  for (const type of ["pointerdown", "mousedown", "click"]) cover.addEventListener(type, swallow);
  document.documentElement.append(cover);
  covers.add(box);
  setTimeout(() => [cover.remove(), covers.delete(box)], DOUBLE_TAP_MS);
}

// A key with `data-repeats`, such as one that steps through frames, is meant to be tapped fast.
function guard(event) {
  const key = event.target.closest?.(KEYS);
  if (!key || key.closest("[data-repeats]")) return;
  const box = key.getBoundingClientRect();
  if (!box.width) return; // pressed by a script, as a link to a download is
  const [x, y] = event.detail ? [event.clientX, event.clientY] : [box.left + box.width / 2, box.top + box.height / 2];
  // The cover stops neither the keyboard nor a tap in a modal dialog. A label passes its own click on to its checkbox.
  if (key.matches("button") && [...covers].some((each) => within(each, x, y))) return swallow(event);
  ignoreSecondTap(x, y, box);
}

window.addEventListener("click", guard, { capture: true });
