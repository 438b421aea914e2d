import assert from "node:assert/strict";
import test from "node:test";
import { Playhead } from "../../perceptron_ui/frontend/player/playhead.js";
import { createRunScene, createSlidesScene } from "./scenes.js";

function createPlayhead(scene, options = {}, isMotionReduced = false) {
  const playhead = new Playhead(
    () => {},
    () => isMotionReduced,
  );
  playhead.reset(scene, { step: -1, autoplay: true, ...options });
  return playhead;
}

/** Return the frames that `playhead` visits in `seconds`, at 60 ticks per second. */
function playFor(playhead, seconds) {
  const frames = new Set([playhead.frame]);
  for (let now = 0; now <= 1000 * seconds && playhead.isPlaying; now += 1000 / 60) {
    playhead.advance(now);
    frames.add(playhead.frame);
  }
  return [...frames];
}

test("playback visits every stop, pauses at the end, and restarts from there", () => {
  const playhead = createPlayhead(createRunScene(), { by: "update" });
  assert.deepEqual(playFor(playhead, 10), [0, 1, 2, 6, 12]);
  assert.equal(playhead.isPlaying, false);
  playhead.togglePlayback();
  assert.deepEqual([playhead.frame, playhead.isPlaying], [0, true]);
});

test("playback by epoch can include the updates, while stepping still skips them", () => {
  const playhead = createPlayhead(Object.assign(createRunScene(), { plays_updates: true }));
  assert.deepEqual(playFor(playhead, 10), [0, 1, 2, 4, 6, 8, 12]);
  playhead.seek(0);
  playhead.step(1);
  assert.equal(playhead.frame, 4);
});

test("playback reaches the warm-up frame within two seconds", () => {
  const scene = Object.assign(createRunScene({ epochs: 500 }), { warm_up_frame: 40 });
  assert.ok(playFor(createPlayhead(scene, { by: "sample" }), 2).at(-1) >= 40);
});

test("there is no autoplay at a link's step, in a sweep, or with reduced motion", () => {
  const playheads = [
    createPlayhead(createRunScene(), { step: 6, autoplay: false }),
    createPlayhead(createSlidesScene(9, 4)),
    createPlayhead(createRunScene(), {}, true),
  ];
  assert.deepEqual(
    playheads.map(({ frame }) => frame),
    [6, 4, 0],
  );
  assert.ok(playheads.every(({ isPlaying }) => !isPlaying));
});

test("an unknown step or mode falls back to a valid one", () => {
  const { frame, mode } = createPlayhead(createRunScene(), { step: 999, by: "leap" });
  assert.deepEqual([frame, mode], [12, "epoch"]);
});

test("speed multiplies the rate, and speed 0 is one stop per second", () => {
  const countStops = (speed) =>
    playFor(Object.assign(createPlayhead(createRunScene({ epochs: 20 })), { speed }), 4.2).length -
    1;
  assert.deepEqual([0, 0.5, 1, 2].map(countStops), [4, 2, 4, 9]);
});

test("a tab that was hidden does not skip frames", () => {
  const playhead = createPlayhead(createRunScene());
  for (const now of [0, 60_000]) playhead.advance(now);
  assert.equal(playhead.frame, 0);
});

test("restorePosition keeps the elapsed epochs, and maps the end to the end", () => {
  const getRestoredFrame = (frame, scene) => {
    const playhead = createPlayhead(createRunScene());
    playhead.seek(frame);
    playhead.restorePosition(scene, playhead.position);
    return playhead.frame;
  };
  assert.equal(getRestoredFrame(6, createRunScene({ rowCount: 10 })), 15);
  assert.equal(getRestoredFrame(8, createRunScene({ epochs: 1 })), 4);
  assert.equal(getRestoredFrame(12, createRunScene({ epochs: 9 })), 36);
  assert.equal(getRestoredFrame(8, createSlidesScene(5)), 4);
});

test("a step pauses playback and starts a transition, unless motion is reduced", () => {
  for (const isMotionReduced of [false, true]) {
    const playhead = createPlayhead(createRunScene(), {}, isMotionReduced);
    playhead.step(1);
    const { previousFrame, frame, isPlaying, detailFrame } = playhead.getFrameState();
    assert.deepEqual(
      [previousFrame, frame, isPlaying, detailFrame],
      [isMotionReduced ? 4 : 0, 4, false, 2],
    );
  }
});

const createPartialScene = (epochs) =>
  Object.assign(createRunScene({ epochs }), { is_partial: true });

test("playback waits at the end of a partial scene, and continues in the next", () => {
  const playhead = createPlayhead(createPartialScene(1));
  assert.deepEqual([playFor(playhead, 5), playhead.isPlaying], [[0, 4], true]);
  playhead.restorePosition(createRunScene(), playhead.position);
  assert.deepEqual(playFor(playhead, 10), [4, 8, 12]);
});

test("a position beyond a partial scene is kept until the user moves", () => {
  const loadScenes = (playhead, ...scenes) =>
    scenes.map((scene) => {
      playhead.restorePosition(scene, playhead.position);
      return playhead.frame;
    });
  const scenes = [createPartialScene(2), createRunScene({ epochs: 5 })];
  const playhead = createPlayhead(createPartialScene(1), { step: 12, autoplay: false });
  assert.deepEqual(loadScenes(playhead, ...scenes), [8, 12]);
  loadScenes(playhead, createPartialScene(1));
  playhead.seekToEnd();
  assert.deepEqual(loadScenes(playhead, ...scenes), [8, 20]);
  loadScenes(playhead, createPartialScene(1));
  playhead.seek(2);
  assert.deepEqual(loadScenes(playhead, ...scenes), [2, 2]);
});
