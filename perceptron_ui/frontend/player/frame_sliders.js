// Sliders that select a frame together: its index is a mixed-radix number, with a digit per slider.

import { createDiv, createElement } from "../dom.js";

export class FrameSliders {
  constructor(playhead) {
    this.playhead = playhead;
    this.node = createDiv("lab-sliders");
  }

  render() {
    const specs = this.playhead.scene.sliders ?? [];
    if (JSON.stringify(specs) === JSON.stringify(this.specs)) return;
    this.specs = specs;
    const appendDigit = (frame, input) => frame * (+input.max + 1) + input.valueAsNumber;
    const oninput = () => this.playhead.seek(this.inputs.reduce(appendDigit, 0), 120);
    const attributes = { type: "range", min: 0, oninput };
    this.inputs = specs.map(({ label, stops }) =>
      createElement("input", { ...attributes, max: stops.length - 1, "aria-label": label }),
    );
    const rows = this.inputs.map((input) => createDiv("", createElement("b"), input));
    this.node.replaceChildren(...rows);
  }

  update() {
    let quotient = this.playhead.frame;
    for (const [index, { label, stops }] of [...this.specs.entries()].reverse()) {
      const [input, stopIndex] = [this.inputs[index], quotient % stops.length];
      quotient = Math.floor(quotient / stops.length);
      input.value = stopIndex;
      input.setAttribute("aria-valuetext", stops[stopIndex]);
      input.previousSibling.textContent = `${label} = ${stops[stopIndex]}`;
    }
  }
}
