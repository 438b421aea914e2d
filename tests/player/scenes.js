// Small scenes, packed as Python packs them.

import { Scene } from "../../perceptron_ui/frontend/player/scene.js";

function createScene(header, columns = {}) {
  const [arrays, bytes] = [{}, []];
  for (const [name, values] of Object.entries(columns)) {
    arrays[name] = ["uint32", bytes.length, 4 * values.length, 1, ""];
    for (const byte of new Uint8Array(Uint32Array.from(values).buffer)) bytes.push(byte);
  }
  const text = `${JSON.stringify({ panels: [], ...header, arrays })}\n`;
  return new Scene("id", Uint8Array.from([...new TextEncoder().encode(text), ...bytes]));
}

/** Return a scene with one frame per step. `updateSteps` are the steps that change the weights. */
export function createRunScene({ epochs = 3, rowCount = 4, updateSteps = [1, 2, 6] } = {}) {
  const steps = Array.from({ length: epochs * rowCount + 1 }, (_, index) => index);
  const isUpdate = steps.map((step) => Number(updateSteps.includes(step)));
  const updateCounts = steps.map((step) => updateSteps.filter((other) => other <= step).length);
  const modes = ["epoch", "update", "sample"];
  const header = { kind: "run", per_epoch: rowCount, modes, by: "epoch" };
  return createScene(header, { step: steps, is_update: isUpdate, update: updateCounts });
}

export function createSlidesScene(frameCount, start = 0) {
  return createScene({ kind: "slides", slides: Array(frameCount).fill({}), start });
}
