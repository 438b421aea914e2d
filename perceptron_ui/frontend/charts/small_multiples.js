// Compared networks side by side, each on a plot of its own with the same axes.

import { formatNumber } from "../format.js";
import { CanvasRenderer } from "./canvas_renderer.js";
import { drawLegend, measureLegendHeight } from "./legend.js";
import { drawNetworkOutput, interpolateWeights } from "./network.js";

const GAP = 10; // pixels between two plots
const MAX_ASPECT_RATIO = 1.5; // of a plot's longer side to its shorter one

/** Return each compared network's weights, at the progress of the transition. */
export function splitComparedWeights(state) {
  const remainingWeights = interpolateWeights(state, true);
  return state.scene.networks.map(({ sizes }) => {
    const addLayer = (sum, unitCount, layer) => sum + unitCount * (sizes[layer] + 1);
    return remainingWeights.splice(0, sizes.slice(1).reduce(addLayer, 0));
  });
}

export function drawSmallMultiples(renderer, state, spec) {
  const [{ scene, frame }, { context, theme, panelWidth }] = [state, renderer];
  const lineHeight = 1.35 * theme.fontSize;
  const top = measureLegendHeight(renderer, scene, spec);
  const area = { left: 2, right: panelWidth - 2, top, bottom: renderer.box.bottom + lineHeight };
  drawLegend(renderer, scene, spec);
  const getCaptionHeight = (scoreLineCount) => (1 + scoreLineCount) * lineHeight + 4;
  const formatScores = (training, test) => scene.translate("training-and-test", { training, test });
  // The scores take a line each where typical ones do not fit in one, so that no frame moves a plot.
  const [{ left, right }] = layOutBoxes(area, scene.runs.length, getCaptionHeight(1));
  const isNarrow = renderer.measureWidth(formatScores("0.0000", "0.000")) > right - left;
  const captionHeight = getCaptionHeight(scene.arrays.training_scores ? 1 + isNarrow : 0);
  const boxes = layOutBoxes(area, scene.runs.length, captionHeight);
  splitComparedWeights(state).forEach((weights, index) => {
    const [box, colour] = [boxes[index], `run-${index}`];
    const axes = { ...createAxes(box, spec.ranges), panelWidth };
    const plot = new CanvasRenderer(context, axes, theme);
    const [width, height] = [box.right - box.left, box.bottom - box.top];
    if (width < 10 || height < 10) return;
    const radius = Math.max(1.5, Math.min(spec.size / 2, width / 70));
    plot.withClip(() => {
      const style = { colour: "foreground", width: 2, isLineOnly: !spec.classes.length };
      drawNetworkOutput(plot, scene.networks[index], weights, spec.classes.length, style);
      for (let point = 0; point < scene.arrays.test_points?.length / 3; point++) {
        const [x, y, classIndex] = scene.getRow("test_points", point);
        plot.drawMarkers([plot.toPixel([x, y])], classIndex, radius, true);
      }
      plot.drawPoints(scene, radius, (point) => plot.toPixel(scene.getRow("positions", point)));
    });
    plot.drawRect([box.left, box.top, width, height], { colour, width: 2.5 });
    const drawCaption = (text, line, textColour) => {
      Object.assign(context, { textBaseline: "middle", fillStyle: theme.getColour(textColour) });
      context.fillText(text, box.left, box.top - captionHeight + (line + 0.5) * lineHeight, width);
    };
    drawCaption(scene.runs[index].label, 0, colour);
    if (!scene.arrays.training_scores) return;
    const format = (name) => formatNumber(scene.getRow(name, frame)[index], 2);
    const text = formatScores(format("training_scores"), format("scores"));
    for (const [line, part] of (isNarrow ? text.split(" · ") : [text]).entries())
      drawCaption(part, 1 + line, "foreground");
  });
}

/** Divide `area` into `count` boxes under captions, in the columns that make them largest. */
function layOutBoxes({ left, right, top, bottom }, count, captionHeight) {
  const layouts = Array.from({ length: count }, (_, index) => {
    const [columnCount, rowCount] = [index + 1, Math.ceil(count / (index + 1))];
    const width = (right - left + GAP) / columnCount - GAP;
    const height = (bottom - top + GAP) / rowCount - GAP - captionHeight;
    const maxSide = MAX_ASPECT_RATIO * Math.max(0, Math.min(width, height));
    return { columnCount, width: Math.min(width, maxSide), height: Math.min(height, maxSide) };
  });
  const getArea = ({ width, height }) => width * height;
  const { columnCount, width, height } = layouts.sort((a, b) => getArea(b) - getArea(a))[0];
  return Array.from({ length: count }, (_, index) => {
    const x = left + (index % columnCount) * (width + GAP);
    const y =
      top + Math.floor(index / columnCount) * (height + captionHeight + GAP) + captionHeight;
    return { left: x, right: x + width, top: y, bottom: y + height };
  });
}

function createAxes(box, [x0, x1, y0, y1]) {
  const [xFactor, yFactor] = [
    (box.right - box.left) / (x1 - x0),
    (box.top - box.bottom) / (y1 - y0),
  ];
  return {
    box,
    xScale: (x) => box.left + (x - x0) * xFactor,
    yScale: (y) => box.bottom + (y - y0) * yFactor,
    toData: ([x, y]) => [x0 + (x - box.left) / xFactor, y0 + (y - box.bottom) / yFactor],
  };
}
