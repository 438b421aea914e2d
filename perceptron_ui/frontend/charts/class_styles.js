// The colour and the marker of each class index. scenes/figures.py gives Plotly the same ones.

import { createElement } from "../dom.js";

const EXTRA_COLOURS = Array.from({ length: 7 }, (_, index) => `class-${index + 3}`);
export const CLASS_COLOURS = ["neg", "pos", "third-class", ...EXTRA_COLOURS];

/** Return the polygon of `corners`, each `[x, y]`, repeated at `count` equal turns. */
function repeatAround(corners, count, offset = 0) {
  const rotated = Array.from({ length: count }, (_, turn) => {
    const angle = (2 * Math.PI * (turn + offset)) / count;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return corners.map(([x, y]) => [x * cos - y * sin, x * sin + y * cos]);
  }).flat();
  return { x: rotated.map(([x]) => x), y: rotated.map(([, y]) => y) };
}

const CROSS_ARM = [
  [-0.4, -1.2],
  [0.4, -1.2],
  [0.4, -0.4],
];
const STAR_POINT = [
  [0, -1.4],
  [0.32, -0.44],
];

// In units of the marker's radius. The first class has a circle.
export const MARKER_POLYGONS = [
  undefined,
  { x: [-1.3, 1.3, 0], y: [0.8, 0.8, -1.4] }, // triangle
  { x: [-1.3, 0, 1.3, 0], y: [0, 1.3, 0, -1.3] }, // diamond
  { x: [-1, 1, 1, -1], y: [-1, -1, 1, 1] }, // square
  { x: [-1.3, 1.3, 0], y: [-0.8, -0.8, 1.4] }, // inverted triangle
  repeatAround(CROSS_ARM, 4),
  repeatAround(STAR_POINT, 5),
  repeatAround(CROSS_ARM, 4, 0.5),
  { x: [1, -1, 1, -1], y: [1, 1, -1, -1] }, // hourglass
  { x: [1, 1, -1, -1], y: [1, -1, 1, -1] }, // bow tie
];

/** Return the class index of `label`: two classes are -1 and +1, and more count from 0. */
export const getClassIndex = (label) => Math.max(0, label);

/** Return an inline element that shows the marker of a class beside its name. */
export function createClassMarker(classIndex) {
  const polygon = MARKER_POLYGONS[classIndex];
  const toPercent = (value) => `${Math.round(50 + 36 * value)}%`;
  const corners = polygon?.x.map((x, index) => `${toPercent(x)} ${toPercent(polygon.y[index])}`);
  const shape = corners ? `polygon(${corners})` : "circle(38%)";
  const style = `background: var(--${CLASS_COLOURS[classIndex]}); clip-path: ${shape}`;
  return createElement("span", { class: "lab-class-marker", style });
}
