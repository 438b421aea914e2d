import assert from "node:assert/strict";
import test from "node:test";
import {
  formatEquation,
  formatFixedWidth,
  formatNumber,
  formatTemplate,
  getRequiredDigits,
} from "../../perceptron_ui/frontend/format.js";

test("formatNumber rounds, groups digits and uses a minus sign", () => {
  const values = [0.1 + 0.2, -0, 1482, -1 / 3, 123456.789, 0.1234567, 2e-9, -Infinity];
  const expected = ["0.3", "0", "1,482", "−0.3333", "123,457", "0.1234567", "2e−9", "< −1e308"];
  assert.deepEqual(
    values.map((value) => formatNumber(value)),
    expected,
  );
});

test("formatTemplate parenthesizes negatives, and writes ≈ before rounded values", () => {
  assert.equal(formatTemplate("{(a)} × {(b)} {=c}", { a: -2, b: 3, c: -6 }), "(−2) × 3 =\u00a0−6");
  assert.equal(formatTemplate("{name} {=z}", { name: "z", z: 2 / 3 }), "z ≈\u00a00.6667");
  assert.equal(formatTemplate("{=z}", { z: 1 }, { isRounded: true }), "≈\u00a01");
  assert.equal(formatTemplate("{z}", { z: 2 / 3 }, { digits: { z: 6 } }), "0.666667");
});

test("formatEquation puts one sign between terms, and can omit the bias", () => {
  assert.equal(
    formatEquation(["0 = ", "", " × a", " × b"], [-1, -2, 3], 0),
    "0 = −1 − 2 × a + 3 × b",
  );
  assert.equal(formatEquation(["y = ", "", " × x"], [0, -1.5], 1), "y = −1.5 × x");
  assert.equal(formatEquation(["y = ", "", " × x"], [0, 1 / 3], 1, 6), "y = 0.333333 × x");
});

test("getRequiredDigits gives a weight enough digits to show its update", () => {
  const pairs = [
    [1.2, 0.5],
    [1.2, 0.00005],
    [1.2, 1e-30],
    [1.2, 0],
  ];
  assert.deepEqual(
    pairs.map((pair) => getRequiredDigits(...pair)),
    [4, 8, 12, 4],
  );
});

test("formatFixedWidth keeps trailing zeros, and uses an exponent for extreme values", () => {
  const values = [0, 0.5, -0.000889, 2e-5, 9999.7, Infinity];
  const expected = ["0", "0.5000", "−0.0008890", "2.000e−5", "1.000e4", "> 1e308"];
  assert.deepEqual(
    values.map((value) => formatFixedWidth(value, 4)),
    expected,
  );
});
