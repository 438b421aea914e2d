// Small pictures with one canvas pixel for each value. CSS enlarges them.

import { createDiv, createElement } from "../dom.js";

const parseColour = (hex) => [1, 3, 5].map((start) => Number.parseInt(hex.substr(start, 2), 16));

export class Picture {
  constructor() {
    this.canvas = createElement("canvas", { class: "lab-picture" });
    this.context = this.canvas.getContext("2d", { willReadFrequently: true }); // not on the GPU
    this.label = createElement("span");
    this.node = createDiv("lab-tile", this.canvas, this.label);
  }

  /** Paint `values` in the opacity `|value| / limit`, and in the colour of their sign. */
  paint([height, width], values, limit, colours) {
    if (this.imageData?.width !== width || this.imageData.height !== height) {
      this.canvas.width = this.canvas.height = Math.max(width, height); // layouts assume a square
      this.imageData = new ImageData(width, height);
    }
    const { data } = this.imageData;
    for (let index = 0; index < width * height; index++) {
      data.set(colours[+(values[index] < 0)], 4 * index);
      data[4 * index + 3] = (255 * Math.abs(values[index])) / limit;
    }
    const [left, top] = [width, height].map((length) => (this.canvas.width - length) >> 1);
    this.context.putImageData(this.imageData, left, top);
  }

  /** Paint weights or votes. */
  paintSigned({ image_shape: shape }, values, limit, theme) {
    this.paint(shape, values, limit, ["pos", "neg"].map(theme.getColour).map(parseColour));
  }

  /** Paint an input, whose `values` are between 0 and `limit`. */
  paintInk({ image_shape: shape }, values, limit, theme) {
    this.paint(shape, values, limit, [parseColour(theme.getColour("ink"))]);
  }

  /** Paint the row `index` of the scene's `images`. */
  paintImage(scene, index, theme) {
    this.paintInk(scene, scene.getRow("images", index), scene.max_level, theme);
  }

  /** `variant` is "right", "wrong" or "". */
  setLabel(text, variant = "") {
    if (this.label.textContent !== text) this.label.textContent = text;
    if (this.node.dataset.variant !== variant) this.node.dataset.variant = variant;
  }
}

/** Resize the array `pictures` to `count`, keeping its items, and return it. */
export function resizePictures(pictures, count, createPicture = () => new Picture()) {
  for (const picture of pictures.splice(count)) picture.node.remove();
  while (pictures.length < count) pictures.push(createPicture());
  return pictures;
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}
