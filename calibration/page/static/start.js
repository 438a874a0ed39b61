// The Start step: three photos for a new robot, or one button at a new venue.

import { all, byId, fill, html, show } from "./dom.js";
import { showList } from "./lists.js";
import { hideMessage } from "./message.js";
import { choosePhoto } from "./picture.js";
import { changes, now, press } from "./robot.js";

const BEST_COUNT = 3;
const MOST_PHOTOS = 8;
const venue = byId("auto-venue");
let again = false;
let reportedOn = null;

/** A saved photo is the one on show. A live camera takes a new one. */
const frame = () => (now.state.photos.length ? now.held : null);
const calibration = () => JSON.stringify([now.state.venue, now.state.profile.range, now.state.here.colours?.ball]);

/** A calibration's report is long, so it stays in the panel for as long as that calibration does. Its conclusion goes first. */
async function report(action, fields) {
  const words = await press(action, fields);
  if (!words) return;
  hideMessage();
  const lines = words.split("\n");
  byId("report").replaceChildren(html("b", {}, lines.pop()), lines.join("\n"));
  [reportedOn, again] = [calibration(), false];
  draw();
}

async function take(index) {
  const { photos, shots } = now.state;
  if (!(await press("TakePhoto", { index, frame: frame() })) || index < shots.length) return;
  if (index + 1 >= BEST_COUNT) await report("Calibrate");
  else if (now.held + 1 < photos.length) choosePhoto(now.held + 1);
}

function freeVenueName() {
  const taken = Object.keys(now.state.profile.venues).map((name) => name.toLowerCase());
  let number = taken.length + 1;
  while (taken.includes(`venue ${number}`)) number += 1;
  return `Venue ${number}`;
}

function draw() {
  const { shots, missing, photos, unsaved } = now.state;
  const next = shots.length;
  const taking = again || next > 0 || missing.some((step) => step !== "colours");
  const reported = reportedOn === calibration();
  show(byId("taking"), taking);
  show(byId("start-verdict"), !taking);
  show(byId("at-venue"), !taking && !(reported && unsaved));
  show(byId("report"), reported);
  for (const part of all("[data-shot]")) show(part, +part.dataset.shot === Math.min(next, BEST_COUNT - 1));
  const verb = photos.length ? "Use as" : "Take";
  byId("take").textContent = `${verb} photo ${next + 1}${next + 1 >= BEST_COUNT ? " and calibrate" : ""}`;
  byId("take").disabled = next === MOST_PHOTOS;
  show(byId("calibrate"), next >= 2);
  byId("calibrate").textContent = `Calibrate with these ${next}`;
  show(byId("drop-shots"), next > 0 || again);
  showList("shots", () => shots.map((name) => ({ name })), { button: [photos.length ? "Replace" : "Take again", take] });
  if (venue.dataset.suggested !== freeVenueName()) fill(venue, { name: (venue.dataset.suggested = freeVenueName()) });
}

changes.addEventListener("state", draw);
byId("take").onclick = () => take(now.state.shots.length);
byId("calibrate").onclick = () => report("Calibrate");
venue.onsubmit = () => report("CalibrateVenue", { name: venue.elements.name.value, frame: frame() });
byId("again").onclick = () => {
  again = true;
  draw();
};
byId("drop-shots").onclick = () => {
  again = false;
  if (now.state.shots.length) press("DropPhotos");
  else draw();
};
