// The picture with its ring and sightings, the mask, the view from above and the readings.

import { byId, circle, html, label, line, show, svg } from "./dom.js";
import { changes, fromAbove, refreshNow, now, showPicture } from "./robot.js";

const TARGETS = { ball: "Ball", yellow: "Yellow", blue: "Blue", marker: "Marker" };
const overlay = byId("overlay");
let draggedRing = null;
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
    ...[inner, outer].map((radius) => circle(centre, radius)),
    ...[centre, at(0, inner), at(180, outer)].map((place) => circle(place, 7 * unit, "handle")),
  ];
}

/** Draw this ring in place of the profile's, until it is called with null. */
export function showRing(mirror) {
  draggedRing = mirror;
  if (now.live) drawOverlay();
}

function drawOverlay() {
  const { size, seen = {}, robots = [], directions = {} } = now.live;
  const mirror = draggedRing ?? now.state.profile.mirror;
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
  if (now.step === "check") shapes.push(...robots.flatMap(({ pixel }) => [circle(pixel, 4 * unit), label([pixel[0], pixel[1] + 24 * unit], 13 * unit, "robot")]));
  if (now.step === "range") {
    for (const [index, [[x, y]]] of now.state.marks.entries()) {
      shapes.push(circle([x, y], 3 * unit, "handle"), label([x + (index % 2 ? 12 : -12) * unit, y + 4 * unit], 11 * unit, index + 1));
    }
  }
  // A pixel's coordinates are those of its middle.
  overlay.setAttribute("viewBox", `-0.5 -0.5 ${size[0]} ${size[1]}`);
  overlay.replaceChildren(...shapes);
}

const floor = svg("image", { x: -100, y: -100, width: 200, height: 200 });
const sightings = svg("g");
byId("above").append(floor, sightings);
byId("above").setAttribute("viewBox", "-104 -104 208 208");

function drawFromAbove() {
  const { above, seen = {}, robots = [], reach_m: reach } = now.live;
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
  for (const { bearing, range } of robots) shapes.push(circle(at(bearing, Math.min((100 * (range ?? reach)) / reach, 100)), 7));
  sightings.replaceChildren(...shapes);
}

function drawReadings() {
  const { seen = {}, robots, vision_ms: ms } = now.live ?? {};
  const reading = (className, name, value) => html("div", { class: className }, html("dt", {}, name), html("dd", {}, value));
  const absent = (name) => (!now.live ? "–" : now.state.here.colours?.[name].length ? "not seen" : "not taught");
  byId("readings").replaceChildren(
    ...Object.entries(TARGETS).map(([name, title]) => reading(name, title, seen[name]?.words ?? absent(name))),
    reading("robots", "Robots", robots ? `${robots.length} seen` : "–"),
    reading("time", "Per frame", ms === undefined ? "–" : `${ms.toFixed(2)} ms`),
  );
}

changes.addEventListener("live", () => {
  for (const id of ["picture", "overlay", "download"]) show(byId(id), now.live);
  drawReadings();
  if (!now.live) {
    for (const id of ["mask", "no-mask", "above"]) show(byId(id), false);
    return;
  }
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
  refreshNow();
}

export function choosePhoto(number) {
  byId("photo").value = number;
  showPicture(null);
  hold(number);
}

byId("photo").onchange = (event) => choosePhoto(+event.target.value);
byId("freeze").onclick = () => hold(now.held === null ? (now.live?.frame ?? null) : null);
byId("zoom").onclick = () => {
  const view = byId("window");
  zoom = zoom === 4 ? 1 : 2 * zoom;
  byId("zoom").textContent = `Zoom ${zoom}×`;
  byId("canvas").style.width = `${100 * zoom}%`;
  view.classList.toggle("zoomed", zoom > 1);
  view.scrollTo((view.scrollWidth - view.clientWidth) / 2, (view.scrollHeight - view.clientHeight) / 2);
  refreshNow();
};
