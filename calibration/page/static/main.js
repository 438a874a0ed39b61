// Moving between the steps, and what the header and the last step show.

import { all, byId, html, show } from "./dom.js";
import { act, changes, hurry, now, watch } from "./robot.js";
import "./range.js";
import "./steps.js";

const links = all("nav a");
const nameOf = (link) => link.hash.slice(1);

function openStep() {
  const index = Math.max(0, links.findIndex((link) => link.hash === location.hash));
  now.step = document.body.dataset.step = nameOf(links[index]);
  for (const link of links) {
    link.setAttribute("aria-current", link === links[index] ? "step" : "false");
    show(byId(`step-${nameOf(link)}`), link === links[index]);
  }
  const next = links[index + 1];
  show(byId("next"), next);
  if (next) Object.assign(byId("next"), { href: next.hash, textContent: `Next: ${next.textContent} →` });
  hurry();
}

/** For each step, whether it is done, and a line for the checklist. */
function progress() {
  const { missing, profile, here, adjustable, locked, unsaved } = now.state;
  const step = (name, words) => [!missing[name], missing[name] ?? words];
  const taught = ["ball", "yellow", "blue", "marker"].filter((name) => here.colours?.[name].length);
  const error = profile.range?.error_m;
  const complete = !Object.keys(missing).length;
  return {
    camera: adjustable ? [locked, locked ? "light locked" : "light not locked"] : [true, "a recording"],
    mirror: step("mirror", `centre ${profile.mirror?.centre.join(", ")}`),
    colours: step("colours", taught.join(", ")),
    forward: step("forward", `${profile.forward?.angle_deg}° from the top${profile.forward?.flipped ? ", flipped" : ""}`),
    range: step("range", error == null ? "set" : `fits to ${(100 * error).toFixed(1)} cm`),
    check: [complete && !unsaved],
  };
}

changes.addEventListener("state", () => {
  const { file, unsaved, can_undo: canUndo, can_redo: canRedo } = now.state;
  const steps = progress();
  byId("file").textContent = unsaved ? `${file}, not saved` : file;
  byId("save").classList.toggle("main", unsaved);
  byId("undo").disabled = !canUndo;
  byId("redo").disabled = !canRedo;
  for (const link of links) link.classList.toggle("done", steps[nameOf(link)][0]);
  const item = (link) => {
    const [done, words] = steps[nameOf(link)];
    return html("li", { class: done ? "done" : "" }, `${link.textContent}: ${words}`);
  };
  byId("checklist").replaceChildren(...links.slice(0, -1).map(item));
});

function offer(file) {
  const settle = (bringBack) => act("SettleOffer", { file, bring_back: bringBack });
  return html("div", { class: "offer" },
    html("span", {}, `Some earlier work was not saved. It is in ${file}.`),
    html("button", { class: "main", onclick: () => settle(true) }, "Bring it back"),
    html("button", { onclick: () => confirm("Delete this work? Undo cannot bring it back.") && settle(false) }, "Delete it"));
}
changes.addEventListener("state", () => byId("offers").replaceChildren(...now.state.offers.map(offer)));

for (const button of all("[data-do]")) button.onclick = () => act(button.dataset.do);
addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", openStep);
addEventListener("keydown", (event) => {
  const typing = event.target.matches("input[type=number], input:not([type])");
  const action = { s: "Save", z: !typing && (event.shiftKey ? "Redo" : "Undo") }[event.key?.toLowerCase()];
  if (action && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    act(action);
  }
});

openStep();
watch();
