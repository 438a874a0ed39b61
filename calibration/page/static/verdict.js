// Whether the robot may drive, what is missing, and the tick of each step.

import { all, byId, html, rebuild } from "./dom.js";
import { showMessage } from "./message.js";
import { ask, busy, changes, mayLook, now, press } from "./robot.js";
import { brush } from "./steps.js";

const PAUSE_MS = 2000;
const STEPS = { camera: "Camera", mirror: "Mirror", colours: "Colours", forward: "Forward", range: "Range" };

let onPicture = null;

/** The verdict on the picture comes a little after each change. Until then, "may drive" needs the last one too. */
function latestVerdict() {
  const { verdict } = now.state;
  return onPicture && (verdict.may_drive || onPicture.revision >= verdict.revision) ? onPicture : verdict;
}

function problems() {
  const unlocked = now.state.limits && now.live?.light && !now.state.locked;
  const drift = { part: "camera", words: "The exposure is not locked, so colours will change as the robot moves.", blocks: false, undone: true };
  return [...(unlocked ? [drift] : []), ...latestVerdict().problems];
}

function summary(step) {
  const { profile: { mirror, forward, range }, here, limits } = now.state;
  return {
    camera: () => (limits ? "ready" : "a recording"),
    mirror: () => `centre ${mirror.centre.join(", ")}`,
    colours: () => ["ball", "yellow", "blue", "marker"].filter((name) => here.colours[name].length).join(", "),
    forward: () => `${forward.angle_deg}° from the top${forward.flipped ? ", flipped" : ""}`,
    range: () => (range.error_m === null ? "set" : `typical error ${(100 * range.error_m).toFixed(1)} cm`),
  }[step]();
}

function teachMarker() {
  brush.target.value = "marker";
  brush.mode.value = "teach";
  location.hash = "colours";
  scrollTo(0, 0);
  showMessage("Put the teammate near the robot, and tap its marker in the picture.");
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
  const mayDrive = latestVerdict().may_drive;
  const needsMarker = Boolean(here.colours?.blue.length && !here.colours.marker.length && !profile.run.alone && !profile.radio);
  const done = (step) => (step in STEPS ? !found.some(({ part, blocks, undone }) => part === step && (blocks || undone)) : mayDrive && !unsaved);
  for (const link of all("nav a")) link.classList.toggle("done", done(link.hash.slice(1)));
  for (const box of all(".verdict")) rebuild(box, [found, mayDrive, needsMarker, unsaved], () => verdict(found, mayDrive, needsMarker));
  byId("checklist").replaceChildren(...Object.keys(STEPS).filter(done).map((step) => html("li", {}, `${STEPS[step]}: ${summary(step)}`)));
}

let asked = { about: null, when: 0, waiting: false };

async function checkPicture() {
  const about = `${now.state.revision} ${now.held}`;
  const stale = about !== asked.about || (now.held === null && performance.now() - asked.when > PAUSE_MS);
  if (!stale || asked.waiting || busy() || !mayLook()) return;
  asked.waiting = true;
  const answer = await ask(now.held === null ? "verdict" : `verdict?frame=${now.held}`).catch(() => null);
  onPicture = answer ?? onPicture;
  asked = { about: answer && about, when: performance.now(), waiting: false };
  draw();
}

changes.addEventListener("state", draw);
changes.addEventListener("live", () => {
  draw();
  checkPicture();
});
