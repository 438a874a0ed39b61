// The controls of the Range step.

import { all, byId, circle, fill, line, numbers, pointIn, show, svg } from "./dom.js";
import { showList } from "./lists.js";
import { showMessage } from "./message.js";
import { onPictureTap } from "./pointer.js";
import { act, actOnPicture, changes, now, press } from "./robot.js";

const MAX_TABLE_BYTES = 2e6;
const [map, pose, tape] = ["map", "pose", "tape"].map(byId);
const method = () => byId("method").elements.method.value;
const halfSize = () => [0, 1].map((axis) => Math.max(1e-3, ...now.state.field.map((place) => place[axis])));
const snap = (metres) => Math.round(20 * metres) / 20;

/** The centre spot, then two opposite places that on a junior field are neutral spots. */
function suggestPose() {
  const [length, width] = halfSize();
  const [x, y] = [snap(0.6 * length), snap(0.5 * width)];
  const choices = [[0, 0, 0], [x, y, 90], [-x, -y, 180], [x, -y, 270]];
  const free = choices.find((choice) => !now.state.views.some((view) => Math.hypot(view.x - choice[0], view.y - choice[1]) < length / 5));
  const [nextX, nextY, heading] = free ?? choices[0];
  fill(pose, { x: nextX, y: nextY, heading_deg: heading });
}

function drawMap() {
  const [length, width] = halfSize();
  const robot = ({ x, y, heading_deg: heading }, className) => {
    const [angle, size] = [(heading * Math.PI) / 180, length / 16];
    const tip = [x + 3 * size * Math.cos(angle), -y - 3 * size * Math.sin(angle)];
    return [line([x, -y], tip, `${className} tinted thick`), circle([x, -y], size, `${className} solid`)];
  };
  const goal = (side, name) => line(...[-1, 1].map((end) => [1.04 * side * length, 0.38 * end * width]), `${name} tinted thick`);
  const chosen = numbers(pose);
  map.setAttribute("viewBox", [-length, -width, 2 * length, 2 * width].map((value) => 1.1 * value).join(" "));
  map.replaceChildren(
    svg("path", { d: now.state.field.map((place) => `M${place}h0`).join("") }),
    goal(1, "yellow"),
    goal(-1, "blue"),
    ...now.state.views.flatMap((view) => robot(view, "kept")),
    ...(Object.values(chosen).some(Number.isNaN) ? [] : robot(chosen, "chosen")),
  );
}

function showMethod() {
  for (const part of all("[data-method]")) show(part, part.dataset.method.includes(method()));
}

const viewRows = () => now.state.views.map(({ name, ...values }) => ({ name, values }));
const centimetres = (metres) => +(100 * metres).toFixed(1);
const markRows = () => now.state.marks.map(([, metres], index) => ({ name: `Mark ${index + 1}`, values: { distance_cm: centimetres(metres) } }));

let viewCount = null;
changes.addEventListener("state", () => {
  const { views, marks, profile } = now.state;
  if (views.length !== viewCount) suggestPose();
  viewCount = views.length;
  show(map, now.state.field.length);
  drawMap();
  showList("views", viewRows, { units: { x: "x", y: "y", heading_deg: "°" }, edit: "EditView" });
  showList("marks", markRows, { units: { distance_cm: "cm" }, edit: "EditMark" });
  byId("fit-lines").disabled = views.length < 2;
  byId("fit-marks").disabled = marks.length < 4;
  fill(byId("heights"), profile.heights);
});

byId("method").onchange = showMethod;
showMethod();

map.onclick = (event) => {
  const [x, y] = pointIn(map, event);
  pose.elements.x.value = snap(x);
  pose.elements.y.value = snap(-y);
  drawMap();
};
pose.oninput = drawMap;
pose.onsubmit = () => {
  document.activeElement.blur();
  actOnPicture("AddView", numbers(pose));
};

onPictureTap("range", async (pixel) => {
  if (method() !== "tape" || !tape.reportValidity()) return;
  const cm = +tape.elements.cm.value;
  const last = now.state.marks.at(-1);
  if (await actOnPicture("AddMark", { pixel, distance_cm: cm })) {
    const step = last && cm > 100 * last[1] ? cm - 100 * last[1] : 10;
    tape.elements.cm.value = +(cm + step).toFixed(1);
  }
});
byId("fit-marks").onclick = () => press("FitMarks", { measured_to: tape.elements.to.value });

byId("table").onchange = ({ target }) => {
  const [file] = target.files;
  const reader = new FileReader();
  reader.onload = () => {
    const data = reader.result.split("base64,")[1] ?? "";
    act("FitTable", { name: file.name, data, unit: tape.elements.unit.value || null, measured_to: tape.elements.to.value });
  };
  if (file?.size > MAX_TABLE_BYTES) showMessage(`${file.name} is over the limit of 2 MB. Check that it is the right file.`, "bad");
  else if (file) reader.readAsDataURL(file);
  target.value = "";
};

byId("heights").onchange = ({ target }) => {
  const typed = numbers(byId("heights"))[target.name];
  act("SetHeights", () => ({ heights: { ...now.state.profile.heights, [target.name]: typed } }));
};
for (const button of all("[data-robot]")) button.onclick = () => press("SetHeights", { robot: button.dataset.robot });
