// The state of the app's WebSocket, and the messages that the browser shows without the server.

import { createElement } from "../../dom.js";

const NOTICE_DELAY_MS = 3000; // a shorter outage is not announced
const NOTICE_DURATION_MS = 10_000;
const STATE_ATTRIBUTE = "data-test-connection-state";

/** Return a message of the catalogue's section [server], which server.py inlines. */
export function formatMessage(key, values = {}) {
  const lang =
    document.documentElement.dataset.lang ??
    new URLSearchParams(location.search).get("lang") ??
    navigator.language.split("-")[0];
  const template = window.labMessages[lang]?.[key] ?? window.labMessages.en[key];
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** Show a message over the page, without taking the focus. Return its element. */
export function showNotice(key, { isTransient }) {
  const notice = createElement("p", { class: "lab-notice", role: "alert" }, formatMessage(key));
  if (isTransient) setTimeout(() => notice.remove(), NOTICE_DURATION_MS);
  return document.body.appendChild(notice);
}

/** Dispatches "connected" each time that the WebSocket opens. */
export const connectionEvents = new EventTarget();

let noticeTimer;
let outageNotice;

new MutationObserver((mutations) => {
  if (mutations[0].target.getAttribute(STATE_ATTRIBUTE) === "CONNECTED") {
    clearTimeout(noticeTimer);
    noticeTimer = undefined;
    outageNotice?.remove();
    connectionEvents.dispatchEvent(new Event("connected"));
  } else {
    noticeTimer ??= setTimeout(() => {
      // A class can go on without the server, and the notice would cover the projected legend.
      const isTransient = new URLSearchParams(location.search).get("present") === "1";
      outageNotice = showNotice("disconnected", { isTransient });
    }, NOTICE_DELAY_MS);
  }
}).observe(document, { subtree: true, attributeFilter: [STATE_ATTRIBUTE] });
