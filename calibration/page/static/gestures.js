// Telling a tap from a double tap, a drag or a swipe.

const DOUBLE_MS = 300;
const SLIP_PX = 8;

const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

// The second click of a double click is dropped, because by then another control may lie under it.
let last = null;
addEventListener("click", (event) => {
  if (!event.detail || event.target.closest("[data-repeats], input, label, select")) return;
  const again = event.detail > 1 || (last && event.timeStamp - last.timeStamp < DOUBLE_MS && apart(event, last) < SLIP_PX);
  last = event;
  if (again) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

/**
 * `begin` gets each press on the element. It may return `{ move, end }`, which are called if the press becomes a drag.
 * A drag is never also a click.
 */
export function onDrag(element, begin) {
  let press = null;
  let dragged = false;
  element.addEventListener("pointerdown", (event) => {
    dragged = false;
    press = event.isPrimary && event.button === 0 ? { event, handlers: begin(event) } : null;
    if (press) element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    if (!press) return;
    dragged ||= apart(event, press.event) > (press.handlers?.slip ?? SLIP_PX);
    if (dragged) press.handlers?.move(event);
  });
  for (const kind of ["pointerup", "pointercancel"]) {
    element.addEventListener(kind, () => {
      if (dragged) press?.handlers?.end?.(kind === "pointerup");
      press = null;
    });
  }
  element.addEventListener("click", (event) => dragged && event.stopImmediatePropagation());
}
