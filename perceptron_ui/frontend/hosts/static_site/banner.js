// Reports that Python is loading or working, or that it has failed. CSS delays its appearance.

import { createButton, createElement } from "../../dom.js";

export class Banner {
  /** `getMessages()` returns the catalogue's section [site]. */
  constructor(getMessages, onRetry) {
    Object.assign(this, { getMessages, onRetry });
    this.node = createElement("div", { class: "lab-banner", role: "status", hidden: "" });
  }

  /** While Python is unavailable, this shows the failure again instead. */
  showProgress(key) {
    if (this.key !== key && !this.hasFailed)
      this.render(key, createElement("progress", { "aria-label": this.getMessages()[key] }));
    this.node.hidden = false;
  }

  setProgress(fraction) {
    this.node.querySelector("progress")?.setAttribute("value", fraction);
  }

  /** It can be closed, because the precomputed views still play. */
  showFailure(key) {
    const onRetry = () => {
      this.hasFailed = false;
      this.showProgress("loading");
      this.onRetry();
    };
    const onClose = () => {
      this.node.hidden = true;
    };
    const messages = this.getMessages();
    const buttons = [
      createButton(messages.retry, onRetry, { class: "lab-button" }),
      createButton(messages.close, onClose, { class: "lab-button" }),
    ];
    this.render(key, ...buttons);
    [this.hasFailed, this.node.hidden] = [true, false];
  }

  hide() {
    this.node.hidden = true;
    if (!this.hasFailed) this.key = undefined;
  }

  render(key, ...children) {
    this.key = key;
    this.node.replaceChildren(createElement("span", {}, this.getMessages()[key]), ...children);
  }
}
