// The controls of the Camera, Mirror, Colours and Forward steps.

import { all, byId, fill, html, numbers, show } from "./dom.js";
import { onPictureClick } from "./picture.js";
import { act, actOnPicture, changes, now, tell } from "./robot.js";

/** Each slider's title, ends and step, and how it reads and writes a light. */
function lightSliders(light) {
  const plain = (key) => [(from) => from[key], (to, value) => (to[key] = value)];
  const gain = (index) => [(from) => from.colour_gains[index], (to, value) => (to.colour_gains[index] = value)];
  return [
    ["Exposure, µs", 100, Math.floor(1e6 / now.state.profile.camera.fps) - 500, 100, ...plain("exposure_us")],
    ["Gain", ...(light.colour_gains ? [1, 16, 0.05] : [0, 255, 1]), ...plain("gain")],
    ...(light.colour_gains ? [["Red", 0.3, 5, 0.02, ...gain(0)], ["Blue", 0.3, 5, 0.02, ...gain(1)]] : []),
    ...(light.white_balance_k ? [["White balance, K", 2800, 6500, 50, ...plain("white_balance_k")]] : []),
  ];
}

const currentLight = () => (now.state.locked ? now.state.here.light : now.live?.light);
let sliders = null;
let sliding = null;

function makeSlider([title, min, max, step, read, write]) {
  const [input, output] = [html("input", { type: "range", min, max, step }), html("span")];
  input.oninput = () => {
    sliding = input;
    output.textContent = input.value;
  };
  input.onchange = async () => {
    const light = structuredClone(currentLight());
    write(light, +input.value);
    await act("SetLight", { light });
    sliding = null;
  };
  byId("sliders").append(html("label", { class: "slider" }, title, output, input));
  return (light) => {
    if (sliding !== input) input.value = output.textContent = +read(light).toFixed(2);
  };
}

changes.addEventListener("live", () => {
  const { adjustable, locked } = now.state;
  const light = currentLight();
  const glare = now.live.glare > 0.1 ? ` ${Math.round(100 * now.live.glare)}% of the picture is burnt out.` : "";
  let words = locked ? "Locked." : "Automatic: colours will drift.";
  if (!light) words = "This camera does not report its exposure.";
  if (!adjustable) words = "A recording keeps the light that it was taken in.";
  byId("light-state").textContent = `${now.live.size.join(" × ")}. ${words}${glare}`;
  show(byId("light-controls"), adjustable && light);
  if (!adjustable || !light) return;
  sliders ??= lightSliders(light).map(makeSlider);
  for (const update of sliders) update(light);
});

byId("lock").onclick = () => act("SetLight", { light: now.live.light });
byId("venue").onchange = (event) => act("UseVenue", { name: event.target.value });
byId("new-venue").onsubmit = async ({ target }) => {
  if (await act("UseVenue", { name: target.elements.venue.value })) target.reset();
};

byId("find-mirror").onclick = () => actOnPicture("FindMirror");
byId("ring").onchange = () => {
  if (!byId("ring").checkValidity()) return;
  const { x, y, inner, outer } = numbers(byId("ring"));
  const mirror = { ...now.state.profile.mirror, centre: [x, y], inner_radius: inner, outer_radius: outer };
  actOnPicture("SetRing", { mirror });
};

const brush = byId("brush").elements;
const AFTER = { ball: "yellow", yellow: "blue", blue: "marker" };
onPictureClick("colours", async (pixel) => {
  const [name, mode] = [brush.target.value, brush.mode.value];
  const worked = await actOnPicture("ClickColour", { pixel, name, mode });
  if (worked && mode === "teach" && AFTER[name] && brush.target.value === name) brush.target.value = AFTER[name];
});
byId("forget").onclick = () => {
  if (brush.target.value === "floor") tell("The floor is learned afresh whenever a colour is taught.");
  else act("ForgetColour", { name: brush.target.value });
};
byId("tolerance").oninput = (event) => (byId("tolerance-value").textContent = event.target.value);
byId("tolerance").onchange = (event) => act("SetTolerance", { tolerance: +event.target.value });

for (const side of ["ahead", "left"]) byId(side).onclick = () => actOnPicture("PlaceBall", { side });

function swatch(shade) {
  const patch = html("b");
  patch.style.background = shade;
  return patch;
}

changes.addEventListener("state", () => {
  const { profile, here, venue } = now.state;
  const names = new Set([...Object.keys(profile.venues), venue]);
  byId("venue").replaceChildren(...[...names].map((value) => html("option", { value }, value)));
  byId("venue").value = venue;
  if (profile.mirror) {
    const { centre: [x, y], inner_radius: inner, outer_radius: outer } = profile.mirror;
    fill(byId("ring"), { x, y, inner, outer });
  }
  for (const input of all("#targets input")) {
    input.nextElementSibling.replaceChildren(...(here.colours?.[input.value] ?? []).map(swatch));
  }
  byId("tolerance").value = byId("tolerance-value").textContent = here.colours?.tolerance ?? 1;
  byId("tolerance").disabled = byId("forget").disabled = byId("ahead").disabled = !here.colours;
  byId("left").disabled = !profile.forward;
});
