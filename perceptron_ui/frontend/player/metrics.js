// The current frame's loss and accuracy, in large figures above the charts.

import { createDiv, createElement, setAttributes, updateChildren } from "../dom.js";
import { formatFixedWidth } from "../format.js";

const ARRAY_NAMES = ["loss", "test_loss", "error_counts", "accuracy", "test_accuracy"];

const isLoss = (name) => name.endsWith("loss");

export class Metrics {
  node = createDiv("lab-metrics");

  /** Create a tile for each metric that `scene` has. Without a loss, the error count is one. */
  render(scene) {
    const { arrays } = scene;
    const names = ARRAY_NAMES.filter(
      (name) => arrays[name] && !(name === "error_counts" && arrays.loss),
    );
    const tiles = names.map((name) => {
      const key = scene.networks ? name : name.replace("loss", "error");
      const label = createElement("span", {}, scene.translate(`metric-${key}`));
      return createElement("div", { "data-metric": name }, label, createElement("b", {}, " "));
    });
    updateChildren(this.node, ...tiles);
    this.node.hidden = !names.length && !scene.drawing; // its first points must not move a drawing
    this.values = names.map((name, index) => [
      name,
      this.node.children[index].lastChild.firstChild,
    ]);
  }

  /** With `skipsLosses`, update only the counts, which must agree with the marks on the plot. */
  update(state, skipsLosses) {
    setAttributes(this.node, { "data-in-transition": isInTransition(state) });
    for (const [name, textNode] of this.values) {
      const text = skipsLosses && isLoss(name) ? textNode.data : formatMetric(state, name);
      if (text !== textNode.data) textNode.data = text;
    }
  }

  get text() {
    const formatTile = ({ firstChild, lastChild }) =>
      `${firstChild.textContent} ${lastChild.textContent}`;
    return [...this.node.children].map(formatTile).join(", ");
  }
}

/** Whether the drawn weights are interpolated between two frames, where no frame's numbers hold. */
export function isInTransition({ scene, frame, previousFrame, progress }) {
  const getKey = (index) => `${scene.getPlotWeights(index)}`;
  return progress < 1 && getKey(previousFrame) !== getKey(frame);
}

function formatMetric({ scene, frame }, name) {
  if (isLoss(name)) return formatFixedWidth(scene.arrays[name][frame], 4);
  const value = scene.arrays[name][scene.arrays.evaluation_index[frame]];
  if (name === "error_counts") return scene.translate("count-of", { value, count: scene.count });
  return `${value / 10}%`;
}
