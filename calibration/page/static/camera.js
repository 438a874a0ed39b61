// The controls of the Camera step.

import { byId, html, rebuild, show } from "./dom.js";
import { act, changes, now, press } from "./robot.js";

/** Each slider's title, ends and step, and how it reads and writes a light. */
function lightSliders(light) {
  const plain = (key) => [(from) => from[key], (to, value) => (to[key] = value)];
  const colour = (index) => [(from) => from.colour_gains[index], (to, value) => (to.colour_gains[index] = value)];
  const within = ([least, most], step) => [+(Math.ceil(least / step) * step).toFixed(2), most, step];
  const { limits, profile } = now.state;
  const exposures = limits.exposure_us ?? [100, 1e6 / profile.camera.fps - 500];
  const gains = limits.gain ?? (light.colour_gains ? [1, 16] : [0, 255]);
  return [
    ["Exposure, µs", ...within(exposures, 100), ...plain("exposure_us")],
    ["Gain", ...within(gains, light.colour_gains ? 0.05 : 1), ...plain("gain")],
    ...(light.colour_gains ? [["Red", 0.3, 5, 0.02, ...colour(0)], ["Blue", 0.3, 5, 0.02, ...colour(1)]] : []),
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
    const value = +input.value;
    await act("SetLight", () => {
      const light = structuredClone(currentLight());
      write(light, value);
      return { light };
    });
    sliding = null;
  };
  byId("sliders").append(html("label", { class: "slider" }, title, output, input));
  return (light) => {
    if (sliding !== input) input.value = output.textContent = +read(light).toFixed(2);
  };
}

function showFocus() {
  const { blur_px: width, blurred } = now.live;
  const { limits } = now.state;
  const byHand = limits && !limits.focus ? " Turn the lens by hand to make this number as small as you can." : "";
  const words = `${blurred ? "Blurred" : "Sharp"}: a point is ${width?.toFixed(1)} pixels wide.${byHand}`;
  byId("focus-state").textContent = width === undefined ? "The focus cannot be measured, because the picture shows no clear edges." : words;
  show(byId("find-focus"), limits?.focus);
}

function showLight() {
  const { limits, locked } = now.state;
  const light = currentLight();
  const glare = now.live.glare > 0.1 ? ` ${Math.round(100 * now.live.glare)}% of the picture is too bright.` : "";
  let words = locked ? "Locked." : "Automatic, so colours will change as the robot moves.";
  if (!light) words = "This camera does not report its exposure.";
  if (!limits) words = "This is a recording, so its exposure cannot change.";
  byId("light-state").textContent = `${now.live.size.join(" × ")}. ${words}${glare}`;
  show(byId("light-controls"), limits && light);
  if (!limits || !light) return;
  sliders ??= lightSliders(light).map(makeSlider);
  for (const update of sliders) update(light);
}

changes.addEventListener("live", () => {
  if (!now.live) return;
  showFocus();
  showLight();
});

changes.addEventListener("state", () => {
  const { profile, venue } = now.state;
  const names = [...new Set([...Object.keys(profile.venues), venue])];
  rebuild(byId("venue"), names, () => names.map((value) => html("option", { value }, value)));
  byId("venue").value = venue;
});

byId("lock").onclick = () => now.live && press("SetLight", { light: now.live.light });
byId("venue").onchange = (event) => act("UseVenue", { name: event.target.value });
byId("delete-venue").onclick = () => press("DeleteVenue", { name: now.state.venue });
byId("new-venue").onsubmit = async ({ target }) => {
  if (await press("UseVenue", { name: target.elements.venue.value })) target.reset();
};
