// Lists of the photos and marks that are kept. A row that a refusal names is highlighted.

import { byId, fill, html, numbers, rebuild } from "./dom.js";
import { act, now, press } from "./robot.js";

function blamed(name) {
  const words = (text) => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ")} `;
  return words(now.lastError).includes(words(name));
}

/**
 * Show one of the state's lists. `rows()` gives each row's name and values, `units` labels the values that can be
 * edited, and `edit` is the action that takes them. `button` is a title and what to do with the row's index.
 */
export function showList(what, rows, { units = {}, edit, button }) {
  const [title, handle] = button ?? ["Remove", (index) => press("Drop", { what, index })];
  const row = ({ name }, index) => {
    const field = ([key, unit]) => html("label", {}, html("input", { name: key, type: "number", step: "any", "aria-label": `${name}, ${unit}` }), unit);
    const last = html("button", { type: "button", "aria-label": `${title} ${name}`, onclick: () => handle(index) }, button ? title : "✕");
    const form = html("form", { novalidate: "" }, html("b", {}, name), ...Object.entries(units).map(field), last);
    form.onchange = ({ target }) => {
      const typed = numbers(form)[target.name];
      act(edit, () => ({ index, ...rows()[index]?.values, [target.name]: typed }));
    };
    return html("li", {}, form);
  };
  rebuild(byId(what), rows().map(({ name }) => name), () => rows().map(row));
  for (const [index, { name, values = {} }] of rows().entries()) {
    const item = byId(what).children[index];
    fill(item.firstChild, values);
    const newly = blamed(name) && !item.classList.contains("blamed");
    item.classList.toggle("blamed", blamed(name));
    if (newly) item.scrollIntoView({ block: "center" });
  }
}
