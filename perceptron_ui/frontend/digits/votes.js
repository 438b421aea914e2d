// Pixel votes, for drawing only.

import { computeForwardPass } from "../charts/forward_pass.js";

/**
 * Return, for each output unit and pixel, by how much the unit's z falls if that pixel is erased.
 * Without a hidden layer, that is the pixel times its weight.
 */
export function computeVotes(scene, frame, image) {
  const { sizes, activation, min_input: low, max_input: high } = scene.model;
  // Point 0 is the image, and point 1 + i lacks pixel i.
  const inputs = scene.getRow("images", image).map((level, pixel) => {
    const values = new Float64Array(1 + sizes[0]);
    values.fill(low + ((high - low) * level) / scene.max_level)[1 + pixel] = low;
    return values;
  });
  const network = { sizes, activation, output: "linear" };
  const units = computeForwardPass(network, scene.getWeights(frame), inputs).at(-1);
  return units.map(({ z }) => z.subarray(1).map((erased) => z[0] - erased));
}
