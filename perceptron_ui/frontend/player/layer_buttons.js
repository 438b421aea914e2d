// The buttons above a network's diagram, which add and remove hidden layers and units.

import { createButton, createDiv, setAttributes, updateChildren } from "../dom.js";

export class LayerButtons {
  constructor({ dispatch }) {
    this.dispatch = dispatch;
    this.node = createDiv("lab-layer-buttons");
  }

  /** Existing buttons are reused, so that they keep the focus and a click in progress. */
  render(scene) {
    const [columns, groups] = [scene.layer_buttons ?? [], this.node.children];
    while (groups.length > columns.length) this.node.lastChild.remove();
    columns.forEach((specs, column) => {
      if (!groups[column])
        this.node.append(createDiv("", createButton("−"), createButton("+"), createDiv()));
      specs.forEach(({ label, action }, index) => {
        const button = groups[column].children[index];
        setAttributes(button, { "aria-label": label, title: label, "aria-disabled": !action });
        button.onclick = action && (() => this.dispatch(action));
      });
      updateChildren(groups[column].lastChild, !column && scene.translate("layers"));
    });
  }

  /** Centre each hidden layer's buttons on the x coordinate `getX(column)`. */
  updateLayout(getX) {
    for (const [column, group] of [...this.node.children].entries())
      if (column) group.style.left = `${getX(column)}px`;
  }
}
