// Moving between the steps, and the header.

import { all, byId, html, rebuild, show } from "./dom.js";
import { changes, refreshNow, now, press, watch } from "./robot.js";
import { undoOrRedo } from "./steps.js";
import "./camera.js";
import "./range.js";
import "./start.js";
import "./verdict.js";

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
  if (next) Object.assign(byId("next"), { href: next.hash, textContent: index ? `Next: ${next.textContent} →` : "Or go step by step →" });
  refreshNow();
}

function offer(file) {
  const answer = (bringBack) => press("AnswerOffer", { file, bring_back: bringBack });
  return html("div", { class: "offer" },
    html("span", {}, `Some earlier work was not saved. It is in ${file}.`),
    html("button", { class: "main", onclick: () => answer(true) }, "Bring it back"),
    html("button", { onclick: () => confirm("Delete this work? Undo cannot bring it back.") && answer(false) }, "Delete it"));
}

changes.addEventListener("state", () => {
  const { file, unsaved, offers, can_undo: canUndo, can_redo: canRedo } = now.state;
  byId("file").textContent = unsaved ? `${file}, not saved` : file;
  byId("save").classList.toggle("main", unsaved);
  byId("undo").disabled = !canUndo;
  byId("redo").disabled = !canRedo;
  rebuild(byId("offers"), offers, () => offers.map(offer));
});

function run(action) {
  // Leaving a field sends what was typed in it. Not every browser does that when a button is pressed.
  if (document.activeElement.matches("input")) document.activeElement.blur();
  return ["Undo", "Redo"].includes(action) ? undoOrRedo(action) : press(action);
}

for (const button of all("[data-do]")) button.onclick = () => run(button.dataset.do);
addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", openStep);
addEventListener("keydown", (event) => {
  const typing = event.target.matches("input[type=number], input:not([type])");
  const action = { s: "Save", z: !typing && (event.shiftKey ? "Redo" : "Undo") }[event.key?.toLowerCase()];
  if (action && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    run(action);
  }
});

openStep();
watch();
