// The calculation of a multiclass perceptron's step: each class's weights and score, then the update.

import { splitClassRows } from "../charts/class_regions.js";
import { createClassMarker } from "../charts/class_styles.js";
import { createDiv, createElement } from "../dom.js";
import { formatNumber } from "../format.js";

const MAX_WEIGHT_COLUMNS = 3;
const MAX_CLASS_ROWS = 5;

const countHiddenWeights = ({ weight_names, has_bias }) =>
  Math.max(0, weight_names.length - !has_bias - MAX_WEIGHT_COLUMNS);

/** Return how many lines the calculation needs beyond the default height of the step details. */
export const countClassLines = (scene) =>
  Math.min(scene.scatterSpec.classes.length, MAX_CLASS_ROWS + 1) - !countHiddenWeights(scene);

/** Return the classes to list, in their order: `target`, and those with the highest `scores`. */
function selectClasses(scores, target) {
  const ranked = [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
  const count = scores.length > MAX_CLASS_ROWS + 1 ? MAX_CLASS_ROWS : scores.length;
  return [...new Set([target, ...ranked])].slice(0, count).sort((a, b) => a - b);
}

export function renderClassDetails({ scene, frame, detailFrame, isLocked }) {
  const createLine = (text, variant) => createDiv(`lab-line lab-${variant || "plain"}`, text);
  const selectColumns = (values) => values.slice(+!scene.has_bias).slice(0, MAX_WEIGHT_COLUMNS);
  const createRow = (className, label, texts) => {
    const cells = texts.map((text) => createElement("b", {}, text));
    return createDiv(`lab-row ${className}`, createElement("span", {}, ...label), ...cells);
  };
  const formatValues = (values) => selectColumns(values).map((value) => formatNumber(value));
  const getLabel = (index) => [createClassMarker(index), scene.scatterSpec.names[index]];
  const [before, after] = [1, 0].map((lag) =>
    splitClassRows(scene, scene.getWeights(detailFrame, lag)).map(formatValues),
  );
  const [corner, ...names] = scene.column_names;
  const createNote = (key, count) => count && createLine(scene.translate(key, { count }), "muted");
  const note = createNote("more-weights", countHiddenWeights(scene));
  if (frame === 0) {
    const hint = scene.translate(scene.lastFrame > 0 && !isLocked ? "start-hint" : "untrained");
    const rows = after.map((texts, index) => createRow("", getLabel(index), texts));
    const header = createRow("lab-header", [corner], selectColumns(names));
    return [createDiv("lab-class-table", header, ...rows), note, createLine(hint)];
  }
  const [target, prediction] = scene.case_classes[scene.arrays.case[detailFrame]];
  const inputs = formatValues(scene.getRow("inputs", scene.getCurrentPoint(detailFrame)));
  const scores = scene.getRow("numbers", detailFrame);
  const scoreRows = selectClasses(scores, target).map((index) => {
    const className = index === prediction ? "lab-predicted" : "";
    return createRow(className, getLabel(index), [...before[index], formatNumber(scores[index])]);
  });
  const updatedRows = (target === prediction ? [] : [target, prediction]).map((index) =>
    createRow("lab-updated", getLabel(index), [...after[index], ""]),
  );
  const table = createDiv(
    "lab-class-table",
    createRow("lab-header", [corner], [...selectColumns(names), scene.translate("score")]),
    createRow("", [scene.translate("input")], [...inputs, ""]),
    ...scoreRows,
    createNote("more-classes", scores.length - scoreRows.length),
    ...scene.getTemplates(detailFrame).lines.map((line) => createLine(...line)),
    ...updatedRows,
  );
  return [table, note];
}
