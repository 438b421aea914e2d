// Handles a presenter remote. It steps through a run, or the lesson's key frames and screens.

import { STEP_TRANSITION_MS } from "./playhead.js";
import { selectKeyFrames } from "./timeline.js";

export class PresenterRemote {
  constructor(playhead, dispatch) {
    Object.assign(this, { playhead, dispatch, queue: Promise.resolve(), undoStack: [] });
  }

  /** Run `task` after the earlier ones. Presses thus wait, in order, for a requested screen. */
  enqueue(task) {
    this.queue = this.queue.then(task);
  }

  /** Dispatch `screenAction`, and resolve when a view has loaded, precomputed or from Python. */
  openScreen(screenAction) {
    return new Promise((resolve) => {
      this.resolveLoad = resolve;
      this.dispatch(screenAction);
    });
  }

  /** Call this after a view has loaded. If a backward press requested it, seek to its target. */
  onLoad(options) {
    const { pendingTarget, playhead } = this;
    // `navigation` holds the actions that open this lesson screen and its neighbours.
    Object.assign(this, { options, navigation: options.navigation });
    if (playhead.scene.is_partial) return; // its key frames are not final
    this.pendingTarget = undefined;
    this.resolveLoad?.();
    if (pendingTarget && this.navigation)
      playhead.seek(pendingTarget.frame ?? this.keyFrames.at(-1) ?? playhead.frame);
  }

  /** While saved runs are presented, `onStep(direction)` takes the presses. */
  step(direction) {
    if (this.onStep) return this.onStep(direction);
    if (!this.navigation) return this.playhead.step(direction);
    // The user may leave the lesson while this press is queued.
    this.enqueue(() => this.navigation && (direction > 0 ? this.goForward() : this.goBack()));
  }

  /** While a question locks the playhead, this first reveals the answer. */
  togglePlayback() {
    if (!this.options.is_locked) return this.playhead.togglePlayback();
    this.step(1);
    this.enqueue(() => this.options.is_locked || this.playhead.togglePlayback());
  }

  get location() {
    return { screenAction: this.navigation?.current, frame: this.playhead.frame };
  }

  /** The frames of this screen that presses visit. With sliders: the start and a solution. */
  get keyFrames() {
    const { scene, timeline, endFrame } = this.playhead;
    if (!this.navigation.steps) return [];
    if (scene.sliders) return [scene.start, scene.end_frame];
    const isInRange = (stop) => stop >= scene.start && stop <= endFrame;
    return selectKeyFrames(timeline.stops.filter(isInRange));
  }

  async goForward() {
    const { playhead, navigation, location, keyFrames } = this;
    const nextFrame = playhead.scene.sliders
      ? keyFrames.slice(1).find((frame) => frame !== location.frame)
      : keyFrames.find((frame) => frame > location.frame);
    if (nextFrame !== undefined) playhead.seek(nextFrame, STEP_TRANSITION_MS);
    else if (navigation.next) await this.openScreen(navigation.next);
    else return;
    this.undoStack.push({ origin: location, destination: JSON.stringify(this.location) });
  }

  /** Undo the last forward press. After any other move, go to the previous key frame or screen. */
  goBack() {
    const { playhead, navigation, location, keyFrames } = this;
    const lastMove = this.undoStack.pop();
    if (lastMove?.destination === JSON.stringify(location)) return this.goTo(lastMove.origin);
    this.undoStack = [];
    const previousFrame = playhead.scene.sliders
      ? keyFrames.slice(0, 1).find((frame) => frame !== location.frame)
      : keyFrames.findLast((frame) => frame < location.frame);
    if (previousFrame !== undefined) playhead.seek(previousFrame, STEP_TRANSITION_MS);
    else if (navigation.previous) return this.goTo({ screenAction: navigation.previous });
  }

  goTo(target) {
    if (`${target.screenAction}` === `${this.location.screenAction}`)
      return this.playhead.seek(target.frame, STEP_TRANSITION_MS);
    this.pendingTarget = target;
    return this.openScreen(target.screenAction);
  }
}
