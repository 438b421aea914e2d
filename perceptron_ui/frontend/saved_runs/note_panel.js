// A run's title and note beside the player, with the buttons that step through a list of runs.

import { createButton, createDiv, createElement } from "../dom.js";

/** Return a list of `[label, text]` pairs. */
export function renderFacts(facts) {
  const renderFact = ([label, text]) =>
    createElement("li", {}, `${label} `, createElement("b", {}, text));
  return createElement("ul", { class: "lab-facts" }, ...facts.map(renderFact));
}

/** `html` must come from saved_runs/notes.py, which leaves no markup of the user's in it. */
export function renderNote(html) {
  return Object.assign(createDiv("lab-note"), { innerHTML: html });
}

export class NotePanel {
  /** A slide is `{ title, html, warning, facts, link }`. `onSelect(index)` shows its run. */
  constructor(player, slides, messages, onSelect) {
    Object.assign(this, { player, slides, messages, onSelect });
    const createStepButton = (label, key, direction) =>
      createButton(label, () => this.step(direction), { "aria-label": messages[key] });
    this.buttons = [createStepButton("‹", "previous", -1), createStepButton("›", "next", 1)];
    const onchange = () => this.select(this.picker.selectedIndex);
    this.picker = createElement("select", { onchange, "aria-label": messages.heading });
    for (const [index, { title }] of slides.entries())
      this.picker.add(new Option(`${index + 1}/${slides.length} · ${title}`));
    this.body = createElement("div", { tabindex: 0, "aria-live": "polite" });
    const pager = createDiv("lab-note-pager", this.buttons[0], this.picker, this.buttons[1]);
    const attributes = { class: "lab-note-panel", "data-testid": "run-note" };
    this.node = createElement("div", attributes, pager, this.body);
    player.root.prepend(this.node);
    player.root.classList.add("lab-with-note");
    player.remote.onStep = (direction) => this.step(direction);
  }

  step(direction) {
    if (this.slides[this.index + direction]) this.select(this.index + direction);
  }

  select(index) {
    this.index = this.picker.selectedIndex = index;
    this.buttons[0].disabled = index === 0;
    this.buttons[1].disabled = index === this.slides.length - 1;
    this.render();
    this.body.scrollTop = 0;
    this.onSelect(index);
  }

  render() {
    const { title, html, warning, facts, link } = this.slides[this.index];
    const summary = createElement("summary", {}, this.messages.facts);
    const open = this.body.querySelector("details[open]") ? "" : undefined;
    const children = [
      createElement("h2", {}, title),
      warning && createElement("p", { class: "lab-error-text" }, warning),
      renderNote(html),
      facts?.length && createElement("details", { open }, summary, renderFacts(facts)),
      link && createElement("a", { href: link }, this.messages["open-live"]),
    ];
    this.body.replaceChildren(...children.filter(Boolean));
  }

  remove() {
    this.node.remove();
    this.player.root.classList.remove("lab-with-note");
    this.player.remote.onStep = undefined;
  }
}
