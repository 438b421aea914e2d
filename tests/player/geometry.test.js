import assert from "node:assert/strict";
import test from "node:test";
import {
  evaluateLine,
  interpolateLine,
  splitBox,
  toScreenLine,
} from "../../perceptron_ui/frontend/charts/geometry.js";

// x runs from 0 to 10 and y from 0 to 4, on unequal scales.
const box = { left: 50, right: 250, top: 10, bottom: 170 };
const axes = { box, toData: ([x, y]) => [(x - 50) / 20, (170 - y) / 40] };
const toPixel = ([x, y]) => [50 + 20 * x, 170 - 40 * y];

function assertClose(actual, expected) {
  const [actualValues, expectedValues] = [actual.flat(), expected.flat()];
  assert.equal(actualValues.length, expectedValues.length);
  assert.ok(
    actualValues.every((value, index) => Math.abs(value - expectedValues[index]) < 1e-9),
    `${actualValues} ≠ ${expectedValues}`,
  );
}

test("a screen line has the sign of z at each pixel, for weights of any magnitude", () => {
  for (const scale of [1e-300, 1, 1e300]) {
    const line = toScreenLine(axes, [-4 * scale, scale, -2 * scale]);
    for (const [x, y] of [
      [0, 0],
      [9, 1],
      [9, 3],
      [4.1, 0],
    ])
      assert.equal(Math.sign(evaluateLine(line, toPixel([x, y]))), Math.sign(-4 + x - 2 * y));
    assertClose(
      splitBox(box, line).ends,
      [
        [4, 0],
        [10, 3],
      ].map(toPixel),
    );
  }
});

test("two weights give a regression line, and a boundary can be vertical", () => {
  assertClose(
    splitBox(box, toScreenLine(axes, [1, 0.2])).ends,
    [
      [0, 1],
      [10, 3],
    ].map(toPixel),
  );
  const { ends, pos } = splitBox(box, toScreenLine(axes, [-3, 1, 0]));
  assertClose(
    ends,
    [
      [3, 0],
      [3, 4],
    ].map(toPixel),
  );
  assertClose(
    pos,
    [
      [3, 4],
      [10, 4],
      [10, 0],
      [3, 0],
    ].map(toPixel),
  );
});

test("degenerate weights give null, and an offscreen line has no ends", () => {
  for (const weights of [
    [0, 0, 0],
    [1, 0, 0],
    [1, Infinity, 1],
    [NaN, 1, 1],
  ])
    assert.equal(toScreenLine(axes, weights), null);
  const { ends, pos, neg } = splitBox(box, toScreenLine(axes, [100, 1, 1]));
  assert.deepEqual([ends.length, pos.length, neg.length], [0, 4, 0]);
});

test("interpolateLine is linear in the offset, and takes the smaller rotation", () => {
  assertClose(interpolateLine(box, [-100, 1, 0], [-200, 1, 0], 0.25), [-125, 1, 0]);
  const createLine = (angle) => [0, Math.cos(angle), Math.sin(angle)];
  assertClose(interpolateLine(box, createLine(3), createLine(-3), 0.5).slice(1), [-1, 0]);
  assert.deepEqual(interpolateLine(box, null, [1, 0, 1], 0.5), [1, 0, 1]);
});
