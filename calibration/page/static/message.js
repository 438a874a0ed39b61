// The message at the foot of the page. A tap closes it. Only short good news fades by itself.

import { byId, show } from "./dom.js";

const message = byId("message");
let fading;

export function showMessage(text, kind = "good") {
  message.textContent = text;
  message.className = kind;
  show(message, true);
  clearTimeout(fading);
  if (kind === "good" && !text.includes("\n")) fading = setTimeout(hideMessage, 2500 + 70 * text.length);
}

export const hideMessage = () => show(message, false);
export const refusalOnShow = () => (!message.hidden && message.className === "bad" ? message.textContent : null);

message.onclick = hideMessage;
