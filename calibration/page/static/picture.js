// The picture with its ring and sightings, the mask, the view from above and the readings.

import { byId, circle, html, label, line, pointIn, show, svg } from "./dom.js";
import { actOnPicture, changes, fromAbove, hurry, now } from "./robot.js";

const TARGETS = { ball: "Ball", yellow: "Yellow", blue: "Blue", marker: "Marker" };
const overlay = byId("overlay");
let drag = null;
let zoom = 1;

function drawRing(mirror, unit) {
  const { centre, inner_radius: inner, outer_radius: outer } = mirror;
  const at = (degrees, radius) => {
    const angle = (degrees * Math.PI) / 180;
    return [centre[0] + radius * Math.cos(angle), centre[1] + radius * Math.sin(angle)];
  };
  if (now.step !== "mirror") return [circle(centre, inner, "faint"), circle(centre, outer, "faint")];
  return [
    ...mirror.struts.map(([degrees]) => line(at(degrees, inner), at(degrees, outer), "faint")),
    ...[inner, outer].flatMap((radius) => [circle(centre, radius), circle(centre, radius, "grip")]),
    ...[centre, at(0, inner), at(180, outer)].map((place) => circle(place, 7 * unit, "handle")),
    circle(centre, 7 * unit, "grip"),
  ];
}

function drawOverlay() {
  const { size, seen = {}, directions = {} } = now.live;
  const mirror = drag?.mirror ?? now.state.profile.mirror;
  const unit = size[0] / (overlay.clientWidth || size[0]);
  const shapes = mirror ? drawRing(mirror, unit) : [];
  const named = ([x, y], name) => label([x, y - 17 * unit], 13 * unit, name);
  if (mirror && now.step === "forward") {
    for (const [name, tip] of Object.entries(directions)) {
      shapes.push(line(mirror.centre, tip, name === "ahead" ? "" : "faint"), label(tip, 12 * unit, name));
    }
  }
  for (const [name, { pixel }] of Object.entries(seen)) {
    const inTheWay = now.step === "mirror" || (now.step === "forward" && name !== "ball");
    if (!inTheWay) shapes.push(circle(pixel, 12 * unit), named(pixel, name));
  }
  if (now.step === "range") shapes.push(...now.state.marks.map(([pixel]) => circle(pixel, 3 * unit, "handle")));
  // A pixel's coordinates are those of its middle.
  overlay.setAttribute("viewBox", `-0.5 -0.5 ${size[0]} ${size[1]}`);
  overlay.classList.toggle("draggable", now.step === "mirror");
  overlay.classList.toggle("clickable", ["colours", "range"].includes(now.step));
  overlay.replaceChildren(...shapes);
}

const floor = svg("image", { x: -100, y: -100, width: 200, height: 200 });
const sightings = svg("g");
byId("above").append(floor, sightings);
byId("above").setAttribute("viewBox", "-104 -104 208 208");

function drawFromAbove() {
  const { above, seen = {}, reach_m: reach } = now.live;
  const at = (bearing, out) => [-out * Math.sin(bearing), -out * Math.cos(bearing)];
  const shapes = [circle([0, 0], 50, "faint"), circle([0, 0], 100, "faint")];
  if (above) {
    floor.setAttribute("href", above);
    shapes.push(label([0, 48], 8, `${reach / 2} m`), label([0, 98], 8, `${reach} m`));
  }
  show(floor, above);
  shapes.push(svg("path", { d: "M0,-7 5,5 0,2 -5,5Z", class: "solid" }));
  for (const [name, thing] of Object.entries(seen)) {
    const out = Math.min((100 * (thing.range ?? reach)) / reach, 100);
    const arc = (middle, width, className) => {
      const [from, to] = [at(middle + width / 2, out), at(middle - width / 2, out)];
      return svg("path", { d: `M${from} A${out},${out} 0 0 1 ${to}`, class: `${name} tinted ${className}` });
    };
    if (thing.width) shapes.push(arc(thing.bearing, thing.width, ""), arc(thing.open_bearing, thing.open_width, "thick"));
    else shapes.push(circle(at(thing.bearing, out), 3.5, `${name} solid`));
  }
  sightings.replaceChildren(...shapes);
}

function drawReadings() {
  const { seen = {}, vision_ms: ms } = now.live;
  const reading = (className, name, value) => html("div", { class: className }, html("dt", {}, name), html("dd", {}, value));
  const absent = (name) => (now.state.here.colours?.[name].length ? "not seen" : "not taught");
  byId("readings").replaceChildren(
    ...Object.entries(TARGETS).map(([name, title]) => reading(name, title, seen[name]?.words ?? absent(name))),
    reading("time", "Per frame", ms === undefined ? "–" : `${ms.toFixed(2)} ms`),
  );
}

changes.addEventListener("live", () => {
  const { picture, mask, size, frame } = now.live;
  const above = fromAbove();
  document.body.style.setProperty("--shape", size.join(" / "));
  byId("picture").src = picture;
  byId("picture").dataset.frame = frame;
  byId("download").href = `photo.png?frame=${frame}`;
  if (mask) byId("mask").src = mask;
  byId("second-name").textContent = above ? "From above, with ahead at the top" : "Mask";
  show(byId("mask"), !above && mask);
  show(byId("no-mask"), !above && !mask);
  show(byId("above"), above);
  if (above) drawFromAbove();
  drawOverlay();
  drawReadings();
});

changes.addEventListener("state", () => {
  const { photos } = now.state;
  show(byId("photo"), photos.length);
  show(byId("freeze"), !photos.length);
  if (photos.length && now.held === null) {
    byId("photo").replaceChildren(...photos.map((name, value) => html("option", { value }, name)));
    hold(0);
  }
});

function hold(frame) {
  now.held = frame;
  byId("freeze").setAttribute("aria-pressed", frame !== null);
  hurry();
}

byId("photo").onchange = (event) => hold(+event.target.value);
byId("freeze").onclick = () => hold(now.held === null ? (now.live?.frame ?? null) : null);
byId("zoom").onclick = () => {
  const view = byId("window");
  zoom = zoom === 4 ? 1 : 2 * zoom;
  byId("zoom").textContent = `Zoom ${zoom}×`;
  byId("canvas").style.width = `${100 * zoom}%`;
  view.classList.toggle("zoomed", zoom > 1);
  view.scrollTo((view.scrollWidth - view.clientWidth) / 2, (view.scrollHeight - view.clientHeight) / 2);
  hurry();
};

const tenths = (value) => Math.max(0, Math.round(10 * value) / 10);
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

overlay.onpointerdown = (event) => {
  const mirror = now.state?.profile.mirror;
  if (now.step !== "mirror" || !mirror) return;
  const start = pointIn(overlay, event);
  const radii = { centre: 0, inner_radius: mirror.inner_radius, outer_radius: mirror.outer_radius };
  const gap = (part) => Math.abs(apart(start, mirror.centre) - radii[part]);
  const [part] = Object.keys(radii).sort((a, b) => gap(a) - gap(b));
  if (gap(part) * overlay.getScreenCTM().a > 22) return;
  drag = { part, start, from: mirror, mirror };
  overlay.setPointerCapture(event.pointerId);
};

overlay.onpointermove = (event) => {
  if (!drag) return;
  const { part, start, from } = drag;
  const point = pointIn(overlay, event);
  const moved = part === "centre"
    ? from.centre.map((value, axis) => tenths(value + point[axis] - start[axis]))
    : tenths(from[part] + apart(point, from.centre) - apart(start, from.centre));
  drag.mirror = { ...from, [part]: moved };
  drawOverlay();
};

overlay.onpointerup = async () => {
  const done = drag;
  drag = null;
  if (done && done.mirror !== done.from) await actOnPicture("SetRing", { mirror: done.mirror });
};
overlay.onpointercancel = () => (drag = null);

// The shapes are redrawn with every frame, which would swallow a `click` that began on one of them.
export function onPictureClick(step, handle) {
  overlay.addEventListener("pointerup", (event) => {
    if (now.step === step && event.button === 0) handle(pointIn(overlay, event).map(tenths));
  });
}
