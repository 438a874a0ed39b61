// Making elements. Text always goes in as text, never as markup.

export const byId = (id) => document.getElementById(id);
export const all = (selector) => [...document.querySelectorAll(selector)];

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const circle = ([cx, cy], r, className = "") => svg("circle", { cx, cy, r, class: className });
export const line = ([x1, y1], [x2, y2], className = "") => svg("line", { x1, y1, x2, y2, class: className });
export const label = ([x, y], size, text) => svg("text", { x, y, "font-size": size }, text);
export const show = (element, visible) => element.toggleAttribute("hidden", !visible);

/** Where a pointer is, in the drawing's own units. */
export function pointIn(drawing, event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(drawing.getScreenCTM().inverse());
  return [x, y];
}

addEventListener("input", ({ target }) => target.classList.add("typing"), true);
for (const kind of ["change", "focusout"]) addEventListener(kind, ({ target }) => target.classList?.remove("typing"), true);

/** Set a form's fields, except one in which the user is still typing. */
export function fill(form, values) {
  for (const [name, value] of Object.entries(values)) {
    const field = form.elements[name];
    if (!field.classList.contains("typing") && field.value !== `${value}`) field.value = value;
  }
}

/** An empty field gives NaN, which the server refuses with a clear message. */
export const numbers = (form) => Object.fromEntries([...new FormData(form)].map(([name, text]) => [name, parseFloat(text)]));

/** Rebuild an element's children only if `key` has changed, so that a press or typing on one of them is not lost. */
export function rebuild(element, key, children) {
  if (element.dataset.key === JSON.stringify(key)) return;
  element.dataset.key = JSON.stringify(key);
  element.replaceChildren(...children());
}
