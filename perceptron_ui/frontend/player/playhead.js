// The current frame of a scene, and its changes by playing, stepping and seeking.

import { clamp } from "../charts/geometry.js";
import { Timeline } from "./timeline.js";

export const STEP_TRANSITION_MS = 220;
const LAYER_TRANSITION_MS = 800; // values travel along the connections in this time
const MAX_TICK_MS = 250; // so that a tab that was hidden does not skip ahead

export class Playhead {
  /** `onChange()` requests a redraw. `isMotionReduced()` disables transitions and autoplay. */
  constructor(onChange, isMotionReduced) {
    Object.assign(this, { onChange, isMotionReduced, speed: 1 });
    Object.assign(this, { frame: 0, previousFrame: 0, isPlaying: false });
  }

  /** Go to the start that Python's PlaybackOptions specify for `scene`. */
  reset(scene, options) {
    this.scene = scene;
    this.setMode([options.by, scene.by].find((mode) => scene.modes?.includes(mode)));
    this.frame = options.step >= 0 ? scene.findFrame(options) : (scene.start ?? 0);
    this.previousFrame = this.frame;
    this.isPlaying = false;
    const { step, part } = options;
    this.deferPosition(step > 0 && { frame: step, epochs: step / (scene.per_epoch ?? 1), part });
    if (options.autoplay) this.autoplay();
  }

  /** The frame at which playback stops. For a perceptron, that is where it has converged. */
  get endFrame() {
    return this.scene.end_frame ?? this.scene.lastFrame;
  }

  /** At the end of a partial scene, playback waits for the next scene. */
  get canAdvance() {
    return this.frame < this.endFrame || !!this.scene.is_partial;
  }

  /** At the end of a partial scene, keep the `position` to go to once a scene reaches it. */
  deferPosition(position) {
    const isDeferred = this.scene.is_partial && this.frame >= this.endFrame;
    this.deferredPosition = isDeferred ? position : undefined;
  }

  autoplay() {
    const isPlaying = !this.scene.slides && this.canAdvance && !this.isMotionReduced();
    Object.assign(this, { isPlaying, pendingStops: 0, tickTime: undefined });
  }

  /** The playback position, in a form that `restorePosition` can also apply to another scene. */
  get position() {
    const { scene, frame, mode, isPlaying } = this;
    const { step, part } = scene.getStepAndPart(frame);
    const [isAtEnd, isAtLast] = [!this.canAdvance, frame === scene.lastFrame];
    const epochs = step / (scene.per_epoch ?? 1);
    return { frame, mode, isPlaying, epochs, part, isAtEnd, isAtLast, ...this.deferredPosition };
  }

  /** Go to the same number of elapsed epochs in `scene`. The end of a run maps to its end. */
  restorePosition(scene, { frame, mode, isPlaying, epochs, part, isAtEnd, isAtLast }) {
    this.scene = scene;
    this.setMode(scene.modes?.includes(mode) ? mode : scene.by);
    if (scene.slides) this.frame = Math.min(frame, scene.lastFrame);
    else if (isAtEnd) this.frame = isAtLast ? scene.lastFrame : this.endFrame;
    else this.frame = scene.findFrame({ step: Math.round(epochs * scene.per_epoch), part });
    this.previousFrame = this.frame;
    this.isPlaying = isPlaying && this.canAdvance;
    this.deferPosition({ frame, epochs, part, isAtEnd, isAtLast });
  }

  setMode(mode) {
    this.mode = mode;
    this.timeline = new Timeline(this.scene, mode);
    this.playbackTimeline = this.scene.plays_updates
      ? new Timeline(this.scene, mode, true)
      : this.timeline;
  }

  /** Move to `frame`, with a transition of `durationMs`. */
  setFrame(frame, durationMs = 0) {
    this.previousFrame = durationMs && !this.isMotionReduced() ? this.frame : frame;
    this.frame = frame;
    this.deferredPosition = undefined;
    this.transition = { startTime: performance.now(), durationMs };
    this.onChange();
  }

  seek(frame, durationMs) {
    this.pause();
    this.setFrame(frame, durationMs);
  }

  seekToEnd() {
    this.seek(this.scene.lastFrame);
    this.deferPosition({ isAtEnd: true, isAtLast: true });
  }

  /** Go from frame 0, which most settings do not affect, to the end. */
  leaveStart() {
    if (this.frame === 0) this.seekToEnd();
  }

  step(direction) {
    const isLayerStep = this.mode === "part" && direction > 0;
    const durationMs = isLayerStep ? LAYER_TRANSITION_MS : STEP_TRANSITION_MS;
    this.seek(this.timeline.getAdjacentStop(this.frame, direction), durationMs);
  }

  pause() {
    this.isPlaying = false;
    this.onChange();
  }

  togglePlayback() {
    if (this.isPlaying) return this.pause();
    const isAtEnd = this.frame >= this.endFrame;
    if (isAtEnd) this.setFrame(this.scene.slides ? 0 : (this.scene.start ?? 0));
    Object.assign(this, { isPlaying: true, pendingStops: isAtEnd ? 0 : 0.8, tickTime: undefined });
    this.onChange();
  }

  /** Advance playback to the timestamp `now`, in milliseconds. */
  advance(now) {
    if (this.scene.is_partial && this.frame >= this.endFrame) return;
    const timeline = this.playbackTimeline;
    const stopIndex = timeline.getStopIndex(this.frame);
    const rate = this.speed ? this.speed * timeline.getRate(stopIndex) : 1;
    this.pendingStops += (rate * clamp(now - (this.tickTime ?? now), 0, MAX_TICK_MS)) / 1000;
    this.tickTime = now;
    this.isFast = rate > 8;
    if (this.pendingStops < 1) return;
    const endIndex = timeline.getStopIndex(this.endFrame);
    const nextIndex = Math.min(stopIndex + Math.floor(this.pendingStops), endIndex);
    this.pendingStops %= 1;
    this.isPlaying = nextIndex < endIndex || !!this.scene.is_partial;
    this.setFrame(timeline.stops[nextIndex], this.isFast ? 0 : Math.min(450, 600 / rate));
  }

  /** Return what to draw. `progress` is the eased fraction from `previousFrame` to `frame`. */
  getFrameState() {
    const { scene, frame, previousFrame, transition, mode, isPlaying } = this;
    const getFraction = () => (performance.now() - transition.startTime) / transition.durationMs;
    const progress = previousFrame === frame ? 1 : 1 - (1 - Math.min(1, getFraction())) ** 2;
    const [detailFrame, isFast] = [scene.getDetailFrame(frame, mode), isPlaying && this.isFast];
    return { scene, frame, previousFrame, progress, detailFrame, mode, isPlaying, isFast };
  }
}
