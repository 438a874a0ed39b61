// Whether the robot may drive, what is missing, and the tick of each step.

import { all, byId, html, rebuild } from "./dom.js";
import { tell } from "./message.js";
import { changes, now, press } from "./robot.js";
import { brush } from "./steps.js";

const STEPS = { camera: "Camera", mirror: "Mirror", colours: "Colours", forward: "Forward", range: "Range" };

/** What the robot found in its profile, and what the page finds in the picture. */
function problems() {
  const { limits, locked, problems: found } = now.state;
  const unlocked = limits && now.live?.light && !locked;
  return [
    ...(now.live?.blurred ? [{ part: "camera", words: "The picture is blurred.", blocks: true }] : []),
    ...(unlocked ? [{ part: "camera", words: "The light is not locked, so colours will drift.", blocks: false, undone: true }] : []),
    ...found,
  ];
}

function summary(step) {
  const { profile: { mirror, forward, range }, here, limits } = now.state;
  return {
    camera: () => (limits ? "ready" : "a recording"),
    mirror: () => `centre ${mirror.centre.join(", ")}`,
    colours: () => ["ball", "yellow", "blue", "marker"].filter((name) => here.colours[name].length).join(", "),
    forward: () => `${forward.angle_deg}° from the top${forward.flipped ? ", flipped" : ""}`,
    range: () => (range.error_m === null ? "set" : `fits to ${(100 * range.error_m).toFixed(1)} cm`),
  }[step]();
}

function teachMarker() {
  brush.target.value = "marker";
  brush.mode.value = "teach";
  location.hash = "colours";
  scrollTo(0, 0);
  tell("Put the teammate near the robot, and tap its marker in the picture.");
}

function verdict(found, mayDrive, needsMarker) {
  const item = ({ part, words, blocks }) =>
    html("li", { class: blocks ? "blocks" : "warns" }, ...(part in STEPS ? [html("a", { href: `#${part}` }, STEPS[part]), ": "] : []), words);
  const button = (name, onclick) => html("button", { class: "main", onclick }, name);
  const { unsaved } = now.state;
  const heading = !mayDrive ? "The robot may not drive yet" : unsaved ? "Everything is ready. Save it." : "The robot may drive";
  const buttons = needsMarker
    ? [button("Teach the marker", teachMarker), button("It plays alone", () => press("SetAlone", { alone: true }))]
    : unsaved ? [button("Save the profile", () => press("Save"))] : [];
  return [
    html("h2", { class: mayDrive && !unsaved ? "yes" : mayDrive ? "" : "no" }, heading),
    html("ul", {}, ...found.map(item)),
    ...(buttons.length ? [html("div", { class: "row" }, ...buttons)] : []),
  ];
}

function draw() {
  const { here, profile, unsaved } = now.state;
  const found = problems();
  const mayDrive = now.state.may_drive && !found.some(({ blocks }) => blocks);
  const needsMarker = Boolean(here.colours?.blue.length && !here.colours.marker.length && !profile.run.alone);
  const done = (step) => (step in STEPS ? !found.some(({ part, blocks, undone }) => part === step && (blocks || undone)) : mayDrive && !unsaved);
  for (const link of all("nav a")) link.classList.toggle("done", done(link.hash.slice(1)));
  for (const box of all(".verdict")) rebuild(box, [found, mayDrive, needsMarker, unsaved], () => verdict(found, mayDrive, needsMarker));
  byId("checklist").replaceChildren(...Object.keys(STEPS).filter(done).map((step) => html("li", {}, `${STEPS[step]}: ${summary(step)}`)));
}

for (const kind of ["state", "live"]) changes.addEventListener(kind, draw);
