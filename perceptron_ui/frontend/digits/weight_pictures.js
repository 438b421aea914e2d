// The first layer's weights as pictures, beside the latest update. Or one image's pixel votes.

import { createButton, createDiv, createElement, setAttributes } from "../dom.js";
import { Picture, resizePictures, setText } from "./pictures.js";
import { computeVotes } from "./votes.js";

const GAP = 8; // pixels between two pictures, as in digits.css

export class WeightPictures {
  pictures = [];
  terms = [];

  /** `onDeselect()` ends the view of an image's votes. */
  constructor(onDeselect) {
    this.title = createElement("span");
    this.backButton = createButton("", onDeselect, { class: "lab-link-button" });
    this.grid = createElement("div", { class: "lab-picture-grid", role: "img" });
    this.equation = createDiv("lab-weight-update");
    this.selection = new Picture();
    this.selection.node.classList.add("lab-selection");
    const header = createDiv("lab-section-title", this.title, this.backButton);
    const body = createDiv("lab-weights-body", this.selection.node, this.grid, this.equation);
    this.node = createDiv("lab-weights", header, body);
  }

  /** With `selectedImage`, an index into the scene's `images`, show its votes. */
  draw({ scene, frame }, theme, selectedImage) {
    const isSelected = selectedImage !== undefined;
    const { update } = scene.frame_texts[frame];
    const hasUpdates = !isSelected && !!scene.frame_texts.at(-1).update;
    const title = scene.translate(isSelected ? "images-votes" : "images-weights");
    setText(this.title, title);
    setText(this.backButton, scene.translate("images-back"));
    setAttributes(this.grid, { "aria-label": title });
    this.backButton.hidden = this.selection.node.hidden = !isSelected;
    // A single unit's picture is the result of the equation.
    const isSingleUnit = scene.unit_names.length === 1;
    this.grid.hidden = hasUpdates && isSingleUnit && !!update;
    this.equation.hidden = !hasUpdates || (isSingleUnit && !update);
    if (isSelected) this.drawVotes(scene, frame, theme, selectedImage);
    else this.drawWeights(scene, frame, theme);
    if (hasUpdates) this.drawUpdate(scene, frame, theme, update);
    const layoutKey = [scene.id, this.grid.hidden, isSelected].join();
    if (layoutKey !== this.layoutKey) this.fitGrid();
    this.layoutKey = layoutKey;
  }

  drawWeights(scene, frame, theme) {
    const limit = scene.arrays.colour_limits[frame];
    this.setPictureCount(scene.unit_names.length).forEach((picture, unit) => {
      picture.paintSigned(scene, getUnitWeights(scene, frame, unit), limit, theme);
      picture.setLabel(scene.unit_names[unit]);
    });
  }

  drawVotes(scene, frame, theme, image) {
    const votes = computeVotes(scene, frame, image);
    const limit = Math.max(...votes.map((values) => Math.max(...values.map(Math.abs))));
    const label = scene.arrays.image_labels[image];
    const prediction = scene.arrays.predictions[frame * scene.plotted_count + image];
    const [name, predicted] = [label, prediction].map((index) => scene.class_names[index]);
    this.selection.paintImage(scene, image, theme);
    this.selection.setLabel(scene.translate("images-read-as", { name, predicted }));
    this.setPictureCount(votes.length).forEach((picture, unit) => {
      const variant = unit === label ? "right" : unit === prediction ? "wrong" : "";
      const text = `${scene.class_names[unit]} ${{ right: "✓", wrong: "✗" }[variant] ?? ""}`;
      picture.paintSigned(scene, votes[unit], limit, theme);
      picture.setLabel(...(votes.length > 1 ? [text, variant] : [""]));
    });
  }

  /** Draw a line "before ± image = after" for each unit that `update` has changed. */
  drawUpdate(scene, frame, theme, update) {
    const [terms, limit] = [update?.terms ?? [], scene.arrays.colour_limits[frame]];
    resizePictures(this.terms, terms.length, createTermLine).forEach((line, index) => {
      const { unit, operator } = terms[index];
      const [before, image, after] = line.pictures;
      before.paintSigned(scene, getUnitWeights(scene, frame, unit, 1), limit, theme);
      image.paintImage(scene, update.image, theme);
      after.paintSigned(scene, getUnitWeights(scene, frame, unit), limit, theme);
      const name = scene.unit_names[unit];
      const suffix = name ? "-of" : "";
      before.setLabel(scene.translate(`images-before${suffix}`, { name }));
      image.setLabel(update.label);
      after.setLabel(scene.translate(`images-after${suffix}`, { name }));
      setText(line.operator, operator);
      if (!line.node.parentNode) this.equation.append(line.node);
    });
    for (const [index, { unit }] of terms.length > 1 ? terms.entries() : [])
      this.pictures[unit].setLabel(`${scene.unit_names[unit]} ${index ? "−" : "+"}`, "changed");
  }

  setPictureCount(count) {
    if (count !== this.pictures.length)
      this.grid.append(...resizePictures(this.pictures, count).map(({ node }) => node));
    return this.pictures;
  }

  /** Choose the number of columns that gives the largest pictures, preferring full rows. */
  fitGrid() {
    const [{ clientWidth, clientHeight }, count] = [this.grid, this.pictures.length];
    if (!count) return;
    const [{ label }] = this.pictures;
    const layouts = this.pictures.map((_, index) => {
      const [columns, rows] = [index + 1, Math.ceil(count / (index + 1))];
      const height = clientHeight / rows - GAP - label.offsetHeight;
      const size = Math.min(clientWidth / columns - GAP, height);
      return { columns, size, score: size * (count % columns ? 0.75 : 1) };
    });
    const { columns, size } = layouts.reduce((best, item) =>
      item.score > best.score ? item : best,
    );
    this.grid.style.gridTemplateColumns = `repeat(${columns}, ${Math.max(1, Math.floor(size))}px)`;
  }
}

function createTermLine() {
  const [pictures, operator] = [resizePictures([], 3), createElement("b")];
  const [before, image, after] = pictures.map(({ node }) => node);
  const node = createDiv("", before, operator, image, createElement("b", {}, "="), after);
  return { node, pictures, operator };
}

/** Return a first-layer unit's weights without its bias. With `lag` = 1, before the update. */
function getUnitWeights({ arrays, widths, model }, frame, unit, lag = 0) {
  const [pixelCount] = model.sizes;
  const start = (arrays.after[frame] - lag) * widths.weights + unit * (1 + pixelCount) + 1;
  return arrays.weights.subarray(start, start + pixelCount);
}
