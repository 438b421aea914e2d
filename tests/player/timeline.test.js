import assert from "node:assert/strict";
import test from "node:test";
import {
  findLastAtMost,
  selectKeyFrames,
  Timeline,
} from "../../perceptron_ui/frontend/player/timeline.js";
import { createRunScene, createSlidesScene } from "./scenes.js";

test("each mode has its stops, and all have the start and the end", () => {
  assert.deepEqual(new Timeline(createRunScene(), "epoch").stops, [0, 4, 8, 12]);
  assert.deepEqual(new Timeline(createRunScene(), "update").stops, [0, 1, 2, 6, 12]);
  assert.equal(new Timeline(createRunScene(), "sample").stops.length, 13);
  assert.deepEqual(new Timeline(createSlidesScene(1)).stops, [0]);
});

test("getAdjacentStop returns the nearest stop in a direction, clamped to the ends", () => {
  const timeline = new Timeline(createRunScene(), "epoch");
  const getNeighbours = (frame) =>
    [-1, 1].map((direction) => timeline.getAdjacentStop(frame, direction));
  assert.deepEqual([0, 4, 5, 12].map(getNeighbours), [
    [0, 4],
    [0, 8],
    [4, 8],
    [8, 12],
  ]);
});

test("findLastAtMost agrees with a linear search", () => {
  const sorted = [0, 3, 3, 4, 9, 20];
  for (let value = 0; value < 23; value++)
    assert.equal(
      findLastAtMost(sorted, value),
      sorted.findLastIndex((item) => item <= value),
    );
});

test("a long run starts slowly and plays in 20 to 30 seconds", () => {
  for (const epochs of [30, 300, 5000]) {
    const timeline = new Timeline(createRunScene({ epochs }), "sample");
    const seconds = timeline.stops.reduce((sum, _, stop) => sum + 1 / timeline.getRate(stop), 0);
    assert.ok(timeline.getRate(0) <= 2 && seconds > 20 && seconds < 30, `${epochs}: ${seconds} s`);
  }
});

test("selectKeyFrames returns at most 12 frames, with the first four and the last", () => {
  for (const count of [5, 12, 13, 1000]) {
    const stops = Array.from({ length: count }, (_, index) => 2 * index);
    const frames = selectKeyFrames(stops);
    assert.deepEqual([...frames.slice(0, 4), frames.at(-1)], [0, 2, 4, 6, stops.at(-1)]);
    assert.ok(
      frames.length <= 12 && frames.every((frame, index) => !index || frame > frames[index - 1]),
    );
  }
});
