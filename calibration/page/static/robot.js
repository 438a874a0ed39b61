// What the page knows of the robot, and how it asks for more.

import { byId, show } from "./dom.js";

const PAUSE_MS = 80;
const PHOTO_PAUSE_MS = 500;

/** `held` is the number of the photo or frozen frame on show, and null for the live picture. */
export const now = { state: null, live: null, held: null, step: "camera" };
export const changes = new EventTarget();
const announce = (kind) => changes.dispatchEvent(new Event(kind));

async function ask(path, options) {
  const lost = "The robot does not answer. If `calibrate serve` was restarted, open its new address.";
  const response = await fetch(path, options).catch(() => null);
  const body = await response?.json().catch(() => null);
  if (!body || !response.ok) throw new Error(body?.error ?? lost);
  return body;
}

let fading;
export function tell(text, bad = false) {
  const message = byId("message");
  message.textContent = text;
  message.className = bad ? "bad" : "";
  show(message, true);
  clearTimeout(fading);
  fading = setTimeout(() => show(message, false), 2500 + 70 * text.length);
}

let queue = Promise.resolve();

/** Run one action after any that are under way. Resolves to whether it worked. */
export function act(name, fields = {}) {
  queue = queue.then(async () => {
    document.body.classList.add("busy");
    const slow = setTimeout(() => tell("Working… A fit can take half a minute on a small Pi."), 700);
    try {
      const answer = await ask(`do/${name}`, { method: "POST", body: JSON.stringify(fields) });
      now.state = answer.state;
      tell(answer.message);
      return true;
    } catch (error) {
      tell(error.message, true);
      return false;
    } finally {
      clearTimeout(slow);
      document.body.classList.remove("busy");
      if (now.state) announce("state");
      hurry();
    }
  });
  return queue;
}

export const actOnPicture = (name, fields = {}) => act(name, { frame: now.held ?? now.live?.frame, ...fields });
export const fromAbove = () => now.step === "check" || (now.step === "range" && !now.state?.missing.range);

let wake = () => {};
let hurried = false;
export function hurry() {
  hurried = true;
  wake();
}

async function look() {
  const held = now.held;
  const query = new URLSearchParams({ ...(held !== null && { frame: held }), ...(fromAbove() && { above: 1 }) });
  const live = await ask(`live?${query}`);
  if (!now.state || live.revision > now.state.revision) {
    now.state = await ask("state");
    announce("state");
  }
  if (held === now.held) {
    now.live = live;
    announce("live");
  }
  return live.problem ?? now.state.rescue_problem;
}

/** One request at a time, so that a slow network lowers the frame rate and never builds a backlog. */
export async function watch() {
  for (;;) {
    hurried = false;
    const problem = document.hidden && now.held === null ? null : await look().catch((error) => error.message);
    byId("problem").textContent = problem ?? "";
    show(byId("problem"), problem);
    const pause = problem || now.held !== null || now.state?.photos.length ? PHOTO_PAUSE_MS : PAUSE_MS;
    if (!hurried) await new Promise((resolve) => setTimeout((wake = resolve), pause));
  }
}
