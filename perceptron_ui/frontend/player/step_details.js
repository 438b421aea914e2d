// The calculation of a single neuron's step: Python's templates, filled with the frame's numbers.

import { createDiv, createElement } from "../dom.js";
import {
  formatNumber,
  formatOperand,
  formatTemplate,
  getRequiredDigits,
  isShortDecimal,
} from "../format.js";
import { countClassLines } from "./class_details.js";

const MAX_WEIGHT_COLUMNS = 4; // with more weights, the table is transposed
const MAX_WEIGHT_ROWS = 11;

const countWeights = ({ weight_names = [], has_bias }) => weight_names.length - (has_bias ? 0 : 1);

export const hasRowPerWeight = (scene) => countWeights(scene) > MAX_WEIGHT_COLUMNS;

/** Return how many lines the step details need beyond their default height. It may be negative. */
export function countExtraLines(scene) {
  if (scene.case_classes) return countClassLines(scene);
  const { lines, moments } = scene.cases?.[0] ?? {};
  const optimizerLines = moments ? Math.max(0, lines.length - 2) + moments.length : 0;
  const weightCount = Math.min(countWeights(scene), MAX_WEIGHT_ROWS + 1);
  if (hasRowPerWeight(scene)) return optimizerLines + Math.ceil(1.3 * weightCount) - 5;
  return optimizerLines - (weightCount < 3 ? 1 : 0); // a short sum does not wrap
}

export function renderStepDetails({ scene, frame, detailFrame, isLocked }) {
  const getWeights = (lag) => scene.applyBiasConvention(scene.getWeights(detailFrame, lag));
  const [before, after] = [getWeights(1), getWeights(0)];
  const createVector = (labelKey, values, digits, className) => {
    return { label: scene.translate(labelKey), values, digits, className };
  };
  if (frame === 0) {
    const hint = scene.translate(scene.lastFrame > 0 && !isLocked ? "start-hint" : "untrained");
    const initialWeights = createVector("w-start", after, [], "lab-after");
    return [...renderTable(scene, [initialWeights], []), createTextLine(hint)];
  }
  const update = scene.applyBiasConvention(scene.getRow("change", detailFrame));
  const inputs = scene.applyBiasConvention(
    scene.getRow("move", detailFrame) ?? scene.getRow("inputs", scene.getCurrentPoint(detailFrame)),
  );
  const templates = scene.getTemplates(detailFrame);
  const values = scene.getTemplateValues(detailFrame);
  // Terms that nearly cancel need more digits for a calculation by hand to give the same result.
  const terms = before.map((weight, index) => Math.abs(weight * inputs[index]));
  const maxTerm = Math.max(...terms, Math.abs(values.y ?? 0));
  const usesError = templates.lines.some(([line]) => line.includes("error}"));
  const resultDigits = getRequiredDigits(maxTerm, usesError ? values.error : values.z);
  const digits = Math.min(9, resultDigits + (usesError ? 0 : 1));
  // Each weight also needs enough digits to show its update.
  const weightDigits = before.map((weight, index) =>
    Math.max(digits, getRequiredDigits(weight, update[index])),
  );
  const isRounded = ![...before, ...inputs, ...update, ...after].every(isShortDecimal);
  values.sum = formatWeightedSum(scene, before, weightDigits, inputs, digits);
  const precision = { isRounded, digits: usesError ? { z: digits, y: digits } : {} };
  const inputLabel = templates.inputs ?? scene.translate("input");
  const vectors = [
    { label: inputLabel, values: inputs, digits: inputs.map(() => digits), className: "" },
    createVector("w-before", before, weightDigits, "lab-before"),
    ...(templates.moments ?? []).map((label, index) => {
      const moment = scene.getRow("moments", detailFrame).slice(index * scene.widths.weights);
      const values = scene.applyBiasConvention(moment.slice(0, scene.widths.weights));
      return { label, values, digits: [], className: "" };
    }),
    createVector("change", update, [], "lab-change"),
    createVector("w-after", after, weightDigits, "lab-after"),
  ];
  const lines = templates.lines.map(([line, variant]) =>
    createTextLine(formatTemplate(line, values, precision), variant),
  );
  return renderTable(scene, vectors, lines);
}

/** Return the terms of z: a bias comes first, and a threshold is subtracted last. */
function formatWeightedSum(scene, weights, weightDigits, inputs, inputDigits) {
  const factors = weights.map((weight, index) => formatOperand(weight, weightDigits[index]));
  const products = factors
    .map((factor, index) => `${factor}\u00a0×\u00a0${formatOperand(inputs[index], inputDigits)}`)
    .slice(scene.has_bias ? 1 : 0);
  const text = weights.length > MAX_WEIGHT_ROWS ? "w · x" : products.join(" + ");
  if (scene.has_threshold) return `${text} − ${factors[0]}`;
  return scene.has_bias ? `${formatNumber(weights[0], weightDigits[0])} + ${text}` : text;
}

/** Return the rows for `vectors`, each with one value per weight, and the text `lines`. */
function renderTable(scene, vectors, lines) {
  const [cornerLabel, ...columnNames] = scene.column_names;
  const names = columnNames.slice(scene.has_bias ? 0 : 1);
  const createLabel = (text) => createElement("span", {}, text);
  const createCell = ({ values, digits }, index) =>
    createElement("b", {}, formatNumber(values[index], digits[index]));
  const createRow = (className, label, cells) =>
    createDiv(`lab-row ${className}`, createLabel(label), ...cells);
  const createHeader = (labels) => createRow("lab-header", cornerLabel, labels.map(createLabel));
  if (names.length <= MAX_WEIGHT_COLUMNS) {
    const createCells = (vector) => names.map((_, index) => createCell(vector, index));
    const rows = vectors.map((vector) =>
      createRow(vector.className, vector.label, createCells(vector)),
    );
    return [createHeader(names), ...rows.slice(0, 2), ...lines, ...rows.slice(2)];
  }
  const rows = names.slice(0, MAX_WEIGHT_ROWS).map((name, index) => {
    const cells = vectors.map((vector) => createCell(vector, index));
    return createRow("lab-weight", name, cells);
  });
  const count = names.length - MAX_WEIGHT_ROWS;
  const note = count > 0 && createTextLine(scene.translate("more-weights", { count }), "muted");
  return [createHeader(vectors.map(({ label }) => label)), ...rows, note, ...lines];
}

export function createTextLine(text, variant = "") {
  return createDiv(`lab-line ${variant && `lab-${variant}`}`, text);
}
