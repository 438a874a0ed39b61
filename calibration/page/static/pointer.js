// What a mouse or a finger does on the picture: tap it, pan it or move the ring.

import { byId, pointIn } from "./dom.js";
import { onDrag } from "./gestures.js";
import { showRing } from "./picture.js";
import { act, actOnPicture, busy, now } from "./robot.js";

const GRIP_PX = 22;
const [overlay, view, byFinger] = ["overlay", "window", "move-ring"].map(byId);
const tenths = (value) => Math.max(0, Math.round(10 * value) / 10);
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

byFinger.onclick = () => byFinger.setAttribute("aria-pressed", document.body.classList.toggle("moving-ring"));

/** The part of the ring that a press here would take hold of. A finger scrolls, unless "Move the ring by finger" is on. */
function partAt(event) {
  const mirror = now.step === "mirror" && now.state?.profile.mirror;
  if (!mirror || (event.pointerType !== "mouse" && !document.body.classList.contains("moving-ring"))) return null;
  const radii = { centre: 0, inner_radius: mirror.inner_radius, outer_radius: mirror.outer_radius };
  const gap = (part) => Math.abs(apart(pointIn(overlay, event), mirror.centre) - radii[part]);
  const [part] = Object.keys(radii).sort((a, b) => gap(a) - gap(b));
  return gap(part) * overlay.getScreenCTM().a > GRIP_PX ? null : part;
}

function ringDrag(part, press) {
  const [start, from] = [pointIn(overlay, press), now.state.profile.mirror];
  let moved;
  return {
    slip: 1,
    move(event) {
      const point = pointIn(overlay, event);
      moved = part === "centre"
        ? from.centre.map((value, axis) => tenths(value + point[axis] - start[axis]))
        : tenths(from[part] + apart(point, from.centre) - apart(start, from.centre));
      showRing({ ...from, [part]: moved });
    },
    async end(finished) {
      if (finished) await actOnPicture("SetRing", () => ({ mirror: { ...now.state.profile.mirror, [part]: moved } }), act);
      showRing(null);
    },
  };
}

function pan(press) {
  const [x, y] = [view.scrollLeft + press.clientX, view.scrollTop + press.clientY];
  return { move: (event) => view.scrollTo(x - event.clientX, y - event.clientY) };
}

onDrag(overlay, (press) => {
  const part = partAt(press);
  if (part) return ringDrag(part, press);
  return press.pointerType === "mouse" ? pan(press) : null;
});
overlay.addEventListener("pointermove", (event) => overlay.classList.toggle("gripping", partAt(event) !== null));

/** What a tap means depends on the answer to the one before, so it counts only once that has come. */
export function onPictureTap(step, handle) {
  overlay.addEventListener("click", (event) => {
    if (now.step === step && !busy()) handle(pointIn(overlay, event).map(tenths));
  });
}
