// A single neuron's diagram: inputs, weights as line widths, sum, step function and error feedback.

import { createSvg } from "../dom.js";
import { formatNumber } from "../format.js";
import { createFigure, createPath, createText } from "./illustrations.js";

const createLine = (d, className, width = 2) => createPath(d, className, { "stroke-width": width });

export function renderNeuronDiagram({ scene, detailFrame }) {
  const point = scene.getCurrentPoint(detailFrame);
  const hasPoint = point !== undefined;
  const lag = hasPoint && scene.kind === "run" ? 1 : 0; // the output precedes the step's update
  const weights = scene.applyBiasConvention(scene.getWeights(detailFrame, lag));
  const names = scene.weight_names.slice(-weights.length);
  const inputs = hasPoint
    ? scene.applyBiasConvention(scene.getRow("inputs", point)).map((x) => formatNumber(x, 3))
    : [scene.has_threshold ? "−1" : "1", ...scene.column_names.slice(2)].slice(-weights.length);
  const maxMagnitude = Math.max(...weights.map(Math.abs)) || 1;
  const shapes = weights.flatMap((weight, index) => {
    const y = 80 + 50 * (index - (weights.length - 1) / 2);
    const width = 1 + (8 * Math.abs(weight)) / maxMagnitude;
    return [
      createLine(`M54 ${y}H140L168 80`, weight < 0 ? "lab-negative" : "lab-positive", width),
      createSvg("rect", { x: 1, y: y - 15, width: 56, height: 30, rx: 15 }),
      createText(29, y, inputs[index], ""),
      createText(102, y - 17, `${names[index]} = ${formatNumber(weight, 3)}`),
    ];
  });
  const result = hasPoint && scene.getTemplates(detailFrame).answer;
  shapes.push(
    createLine("M200 80H300"),
    createSvg("circle", { cx: 180, cy: 80, r: 20 }),
    createText(180, 80, "Σ", ""),
    createText(196, 46, hasPoint ? `z = ${formatNumber(scene.arrays.z[detailFrame], 3)}` : "z"),
    createSvg("rect", { x: 228, y: 62, width: 40, height: 36, rx: 6 }),
    createLine("M234 90H248V70H262"),
    createSvg("circle", { cx: 312, cy: 80, r: 20 }),
    createText(312, 80, result ? result.output : "?", ""),
    result && createText(292, 46, result.truth, `lab-${result.variant}`),
    result.feedback && createLine("M312 102V160H102V142M96 150L102 141L108 150", "lab-feedback"),
    result.feedback && createText(232, 144, result.feedback, "lab-error-text"),
  );
  return createFigure(168, scene.translate("neuron"), ...shapes);
}
