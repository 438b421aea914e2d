import assert from "node:assert/strict";
import test from "node:test";

import { computeVotes } from "../../perceptron_ui/frontend/digits/votes.js";

/** Return a scene with one image of the inputs 2, 0 and 4. */
function createScene(sizes, weights) {
  const model = { sizes, activation: "relu", min_input: 0, max_input: 4 };
  return { model, max_level: 240, getRow: () => [120, 0, 240], getWeights: () => weights };
}

const listVotes = (scene) => computeVotes(scene, 0, 0).map((votes) => [...votes]);

test("without a hidden layer, a vote is the pixel times its weight", () => {
  assert.deepEqual(listVotes(createScene([3, 2], [9, 1, 5, -2, 7, -3, 5, 1])), [
    [2, 0, -8],
    [-6, 0, 4],
  ]);
});

test("in a network, a vote is the fall of z when the pixel is erased", () => {
  // h = relu(-5 + 2 + 4) = 1, and 0 without either pixel. z = 1 + 3 h.
  assert.deepEqual(listVotes(createScene([3, 1, 1], [-5, 1, 1, 1, 1, 3])), [[3, 0, 3]]);
});
