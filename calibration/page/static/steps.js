// The controls of the Mirror, Colours and Forward steps.

import { all, byId, fill, html, numbers } from "./dom.js";
import { showMessage } from "./message.js";
import { onPictureTap } from "./pointer.js";
import { act, actOnPicture, changes, now, press } from "./robot.js";

const ringFields = ({ centre: [x, y], inner_radius, outer_radius }) => ({ x, y, inner_radius, outer_radius });

byId("find-mirror").onclick = () => actOnPicture("FindMirror");
byId("ring").onchange = ({ target }) => {
  const typed = numbers(byId("ring"));
  if (!now.state.profile.mirror && Object.values(typed).some(Number.isNaN)) return;
  actOnPicture("SetRing", () => {
    const { mirror } = now.state.profile;
    const { x, y, ...radii } = mirror ? { ...ringFields(mirror), [target.name]: typed[target.name] } : typed;
    return { mirror: { ...mirror, centre: [x, y], ...radii } };
  }, act);
};

export const brush = byId("brush").elements;
const TARGETS = ["ball", "yellow", "blue", "marker"];
const after = (name) => TARGETS[TARGETS.indexOf(name) + 1] ?? name;

onPictureTap("colours", async (pixel) => {
  const [name, mode] = [brush.target.value, brush.mode.value];
  const worked = await actOnPicture("ClickColour", { pixel, name, mode });
  if (worked && mode === "teach" && name !== "floor" && brush.target.value === name) brush.target.value = after(name);
});

/** Undo or Redo. If that takes back a colour, the next tap teaches that colour. */
export async function undoOrRedo(action) {
  const shades = () => TARGETS.map((name) => `${now.state.here.colours?.[name] ?? ""}`);
  let before;
  await act(action, () => (before = shades()) && {});
  const changed = TARGETS.find((_, index) => shades()[index] !== before[index]);
  if (changed) brush.target.value = action === "Redo" && brush.mode.value === "teach" ? after(changed) : changed;
}

byId("forget").onclick = () => {
  if (brush.target.value === "floor") showMessage("The floor is learned again whenever a colour is taught.");
  else press("ForgetColour", { name: brush.target.value });
};
byId("alone").onchange = (event) => act("SetAlone", { alone: event.target.checked });
byId("tolerance").oninput = (event) => (byId("tolerance-value").textContent = event.target.value);
byId("tolerance").onchange = (event) => act("SetTolerance", { tolerance: +event.target.value });

for (const side of ["ahead", "left"]) byId(side).onclick = () => actOnPicture("PlaceBall", { side });

function swatch(shade) {
  const patch = html("b");
  patch.style.background = shade;
  return patch;
}

changes.addEventListener("state", () => {
  const { profile, here } = now.state;
  if (profile.mirror) fill(byId("ring"), ringFields(profile.mirror));
  for (const input of all("#targets input")) {
    input.nextElementSibling.replaceChildren(...(here.colours?.[input.value] ?? []).map(swatch));
  }
  byId("alone").checked = profile.run.alone;
  byId("tolerance").value = byId("tolerance-value").textContent = here.colours?.tolerance ?? 1;
  byId("tolerance").disabled = byId("forget").disabled = byId("ahead").disabled = !here.colours;
  byId("left").disabled = !profile.forward;
});
