// What the page knows of the robot, and how it asks for more.

import { byId, show } from "./dom.js";
import { refusalOnShow, showMessage } from "./message.js";

const PAUSE_MS = 80;
const PHOTO_PAUSE_MS = 500;
const TIMEOUT_MS = 15_000;
const LOST = "The robot does not answer. If `calibrate serve` was restarted, open its new address.";
const BLURRED = "The picture is blurred. Set the focus in the Camera step.";

/**
 * `live` is the picture on show, or null. `held` is the number of the photo or frozen frame, or null for the live picture.
 * `lastError` is the text of the last refusal, and names the marks or photos at fault.
 */
export const now = { state: null, live: null, held: null, step: "start", lastError: "" };
export const changes = new EventTarget();
const announce = (kind) => changes.dispatchEvent(new Event(kind));

export async function ask(path, options = { signal: AbortSignal.timeout(TIMEOUT_MS) }) {
  const response = await fetch(path, options).catch(() => null);
  const body = await response?.json().catch(() => null);
  if (!body || !response.ok) throw new Error(body?.error ?? LOST);
  return body;
}

/** Answers can overtake each other, so an older state never replaces a newer one. */
function take(state) {
  if (!now.state || state.revision >= now.state.revision) now.state = state;
}

let queue = Promise.resolve();
const waiting = new Set();
export const busy = () => waiting.size > 0;

/**
 * Run one action after any that are under way, and resolve to its message, or to false if it was refused.
 * `fields` may be a function, which is called in its turn and so builds on the earlier answers.
 */
export function act(name, fields = {}) {
  const request = { name, fields };
  waiting.add(request);
  document.body.classList.add("busy");
  queue = queue.then(() => send(request)).finally(() => {
    waiting.delete(request);
    document.body.classList.toggle("busy", busy());
    if (now.state) announce("state");
    refreshNow();
  });
  return queue;
}

async function send({ name, fields }) {
  // "Saved" must not hide that the value typed just before it was refused.
  const refusal = name === "Save" && refusalOnShow()?.split("\nSaved ")[0];
  const slow = setTimeout(() => showMessage("Working… A fit can take a minute on a small Pi.", "working"), 700);
  try {
    const body = JSON.stringify(typeof fields === "function" ? fields() : fields);
    const { state, message } = await ask(`do/${name}`, { method: "POST", body });
    take(state);
    now.lastError = message.match(/^Left out .*/gm)?.join(" ") ?? "";
    if (refusal) showMessage(`${refusal}\n${message}`, "bad");
    else showMessage(message);
    return message;
  } catch (error) {
    now.lastError = error.message;
    showMessage(error.message, "bad");
    return false;
  } finally {
    clearTimeout(slow);
  }
}

/** For a button. While its first press is waiting for an answer, another press does nothing. */
export const press = async (name, fields) => ![...waiting].some((request) => request.name === name) && act(name, fields);

let framesInUse = 0;

/** The robot keeps only its last few frames, so no new ones are fetched while an action still needs one. */
export const mayLook = () => now.held !== null || !(document.hidden || framesInUse);

/** An action on the frame that is on show. */
export async function actOnPicture(name, fields = {}, how = press) {
  if (!now.live) return showMessage("There is no picture yet.", "bad");
  const { frame } = now.live;
  framesInUse += 1;
  const worked = await how(name, () => ({ frame, ...(typeof fields === "function" ? fields() : fields) }));
  framesInUse -= 1;
  return worked;
}

export const fromAbove = () => now.step === "check" || (now.step === "range" && !now.state?.missing.includes("range"));

let wake = () => {};
let refreshWanted = false;
export function refreshNow() {
  refreshWanted = true;
  wake();
}

export function showPicture(live) {
  now.live = live;
  if (now.state) announce("live");
}

async function look() {
  const refresh = async () => {
    take(await ask("state"));
    announce("state");
  };
  if (!now.state) await refresh();
  const held = now.held;
  const query = new URLSearchParams({ ...(held !== null && { frame: held }), ...(fromAbove() && { above: 1 }) });
  const live = await ask(`live?${query}`);
  if (live.revision > now.state.revision && !busy()) await refresh();
  if (held === now.held) showPicture(live);
  return live.problem ?? now.state.autosave_problem ?? (live.blurred && !busy() ? BLURRED : null);
}

/** One request at a time, so that a slow network lowers the frame rate and never builds a backlog. */
export async function watch() {
  for (;;) {
    refreshWanted = false;
    if (mayLook()) {
      const problem = await look().catch((error) => showPicture(null) ?? error.message);
      byId("problem").textContent = problem ?? "";
      show(byId("problem"), problem);
    }
    const pause = !now.live || now.held !== null ? PHOTO_PAUSE_MS : PAUSE_MS;
    if (!refreshWanted) await new Promise((resolve) => setTimeout((wake = resolve), pause));
  }
}
