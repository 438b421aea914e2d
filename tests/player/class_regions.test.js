import assert from "node:assert/strict";
import test from "node:test";
import { findClassRegions } from "../../perceptron_ui/frontend/charts/class_regions.js";
import {
  CLASS_COLOURS,
  MARKER_POLYGONS,
} from "../../perceptron_ui/frontend/charts/class_styles.js";
import { computeDot, getCorners } from "../../perceptron_ui/frontend/charts/geometry.js";

const CORNERS = getCorners({ left: -2, right: 2, top: -2, bottom: 2 });

function measureArea(polygon) {
  const terms = polygon.map(([x, y], index) => {
    const [nextX, nextY] = polygon[(index + 1) % polygon.length];
    return x * nextY - nextX * y;
  });
  return Math.abs(terms.reduce((sum, term) => sum + term, 0)) / 2;
}

test("the regions tile the plot, and each has its class's highest score", () => {
  const rows = Array.from({ length: 10 }, (_, k) => [k / 20, Math.cos(k), Math.sin(2 * k)]);
  const regions = findClassRegions(rows, CORNERS);
  assert.ok(Math.abs(regions.reduce((sum, region) => sum + measureArea(region), 0) - 16) < 1e-9);
  for (const [index, region] of regions.entries()) {
    for (const corner of region) {
      const scores = rows.map((row) => computeDot(row, [1, ...corner]));
      assert.ok(scores[index] > Math.max(...scores) - 1e-9);
    }
  }
});

test("of equal rows, the first gets the region", () => {
  const rows = [1, 0, 0].map((slope) => [0, slope]);
  assert.deepEqual(findClassRegions(rows, CORNERS).map(measureArea), [8, 8, 0]);
});

test("ten classes have ten markers", () => {
  assert.equal(new Set(MARKER_POLYGONS.map((shape) => JSON.stringify(shape))).size, 10);
  assert.equal(new Set(CLASS_COLOURS).size, 10);
});
