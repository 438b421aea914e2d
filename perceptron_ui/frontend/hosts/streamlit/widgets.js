// Additions to Streamlit's uploader and expanders.

import { createElement } from "../../dom.js";
import { formatMessage } from "./connection.js";

const UPLOADER_SELECTOR = "[class*=st-key-max-bytes-]";

export function listenToWidgets(dispatch) {
  document.addEventListener("click", revealExpander, true);
  for (const type of ["change", "drop"])
    document.addEventListener(type, (event) => watchUpload(event, dispatch), true);
}

let uploadObserver;

/** A failed upload never reaches the session, and Streamlit says why only in an English tooltip. */
function watchUpload(event, dispatch) {
  const uploader = event.target.closest?.(UPLOADER_SELECTOR);
  const file = (event.dataTransfer ?? event.target).files?.[0];
  if (!uploader || !file) return;
  uploadObserver?.disconnect();
  uploader.querySelector(".lab-error")?.remove();
  if (file.size > Number(/max-bytes-(\d+)/.exec(uploader.className)[1]))
    return dispatch(["table", "file", [file.name, null]]);

  uploadObserver = new MutationObserver(() => {
    const chip = [...uploader.querySelectorAll("[data-testid=stFileChip][aria-invalid]")].find(
      (candidate) => candidate.getAttribute("aria-label").startsWith(file.name),
    );
    if (!chip) return;
    uploadObserver.disconnect();
    const status = /status code (\d+)/.exec(chip.textContent)?.[1];
    if (status === "507") return dispatch(["table", "full", file.name]); // see uploads.py
    chip.querySelector("[data-testid=stFileChipDeleteBtn] button").click();
    const key = !status || status === "408" ? "upload-interrupted" : "upload-refused";
    const message = formatMessage(key, { name: file.name, status });
    uploader.append(
      createElement("p", { class: "lab-text-block lab-error", role: "alert" }, message),
    );
  });
  uploadObserver.observe(uploader, { childList: true, subtree: true });
}

/** An expander under the player opens below the viewport, and is filled only after a round trip. */
function revealExpander(event) {
  const trigger = event.target.closest?.(".st-key-content summary, .lab-menu [aria-pressed=false]");
  if (!trigger || trigger.parentElement.open) return;
  const column = document.querySelector(".st-key-content");
  const oldExpanders = [...column.querySelectorAll("details")];
  const isTarget = (expander) =>
    expander === trigger.parentElement || !oldExpanders.includes(expander);
  const observer = new ResizeObserver(() =>
    [...column.querySelectorAll("details")].find(isTarget)?.scrollIntoView({ block: "nearest" }),
  );
  observer.observe(column);
  for (const type of ["pointerdown", "wheel", "keydown"])
    document.addEventListener(type, () => observer.disconnect(), { once: true, capture: true });
}
