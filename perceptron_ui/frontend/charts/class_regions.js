// The geometry of a score for each class: the decision regions, and each point's margin.

import { CLASS_COLOURS, getClassIndex } from "./class_styles.js";
import { computeDot, getCorners, interpolate } from "./geometry.js";

/** Split flat `weights` into one row for each class of `scene`, bias first. */
export function splitClassRows(scene, weights) {
  const { length } = scene.scatterSpec.classes;
  const width = weights.length / length;
  return Array.from({ length }, (_, index) => weights.slice(index * width, (index + 1) * width));
}

/** Return the part of a convex `polygon` where the affine function `evaluate` is at least 0. */
function clipPolygon(polygon, evaluate) {
  const values = polygon.map(evaluate);
  return polygon.flatMap((corner, index) => {
    const next = (index + 1) % polygon.length;
    const [value, nextValue] = [values[index], values[next]];
    const kept = value >= 0 ? [corner] : [];
    if (value >= 0 === nextValue >= 0) return kept;
    return [...kept, interpolate(corner, polygon[next], value / (value - nextValue))];
  });
}

/**
 * Return, for each of `rows`, the polygon within `corners` where its score is the highest. Of equal
 * rows, the first gets the region. With one feature, y has no effect.
 */
export function findClassRegions(rows, corners) {
  return rows.map((row, classIndex) =>
    rows.reduce((polygon, other, otherIndex) => {
      const difference = row.map((weight, index) => weight - other[index]);
      if (!difference.some(Boolean)) return otherIndex < classIndex ? [] : polygon;
      return clipPolygon(polygon, (point) => computeDot(difference, [1, ...point]));
    }, corners),
  );
}

/** Tint the region of each class, unless `isLineOnly`, and draw the boundaries in `style`. */
export function drawClassRegions(renderer, rows, { isLineOnly, ...style }) {
  // The polygons reach beyond the axes, so that their outer edges are clipped away.
  const { left, right, top, bottom } = renderer.box;
  const box = { left: left - 20, right: right + 20, top: top - 20, bottom: bottom + 20 };
  const regions = findClassRegions(rows, getCorners(box).map(renderer.toData)).map((polygon) =>
    polygon.map((corner) => renderer.toPixel(corner)),
  );
  if (!isLineOnly)
    for (const [index, pixels] of regions.entries())
      renderer.drawPath(pixels, { colour: CLASS_COLOURS[index], alpha: 0.16, fill: true });
  for (const pixels of regions) renderer.drawPath([...pixels, ...pixels.slice(0, 1)], style);
}

/** Return a point's position in a plot of margins, given the `scores` of all classes there. */
export function getMarginPosition({ arrays }, point, scores) {
  const classIndex = getClassIndex(arrays.y[point]);
  const bestOther = Math.max(...scores.filter((_, index) => index !== classIndex));
  return [scores[classIndex] - bestOther, arrays.positions[2 * point + 1]];
}

/** Draw the line at a margin of 0, and tint the side on which points are misclassified. */
export function drawZeroMargin(renderer) {
  const [{ left, top, bottom }, [x]] = [renderer.box, renderer.toPixel([0, 0])];
  const tint = { colour: "error", alpha: 0.07, fill: true };
  renderer.drawRect([left, top, x - left, bottom - top], tint);
  renderer.drawSegment([x, top], [x, bottom], { colour: "foreground", width: 3 });
}
