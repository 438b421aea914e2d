// Drags the initial weights: their point on the loss surface, or their line on the data plot.
// The handles are elements of their own, so the plot below still zooms, probes and draws.

import {
  clamp,
  computeDistance,
  containsPixel,
  evaluateLine,
  interpolate,
  splitBox,
  toRoundedData,
  toScreenLine,
} from "../charts/geometry.js";
import { getSurfacePosition } from "../charts/loss_surface.js";
import { createDiv, createElement, createSvg, setAttributes } from "../dom.js";
import { formatNumber } from "../format.js";

const KEY_DIRECTIONS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const KEY_STEP_PIXELS = 10;
const MIN_DRAG_PIXELS = 4;
const MIN_HANDLE_DISTANCE = 12; // pixels. Two closer handles would not define a line.

const toPixel = ({ xScale, yScale }, [x, y]) => [xScale(x), yScale(y)];

/** The start as a point on the loss surface. Over one weight, it moves along the curve. */
const SURFACE_TARGET = {
  locateHandles: ({ scene, spec: { surface }, axes }) => [
    toPixel(axes, getSurfacePosition(scene, surface, surface.run_indices[0], 0)),
  ],
  getFreeAxes: ({ spec }) => [1, +!!spec.surface.mesh],
  createAction({ scene, spec, axes }, [pixel]) {
    const [position, weights] = [toRoundedData(axes, pixel), scene.getWeights(0)];
    for (const [axis, index] of spec.surface.weight_indices.entries())
      weights[index] = position[axis];
    return ["move-start", "weights", weights.join("_")];
  },
};

/** The start as a line through two handles, or without a bias through the origin and one. */
const LINE_TARGET = {
  locateHandles({ scene, axes }, previousPixels) {
    const line = toScreenLine(axes, scene.getPlotWeights(0));
    const ends = line ? splitBox(axes.box, line).ends : [];
    if (ends.length < 2 || computeDistance(...ends) < 4 * MIN_HANDLE_DISTANCE) return [];
    const origin = toPixel(axes, [0, 0]);
    const isOnLine = (pixel) =>
      containsPixel(axes.box, pixel) && Math.abs(evaluateLine(line, pixel)) < 3;
    const pixels = [0.2, 0.8].map((fraction) => interpolate(...ends, fraction));
    if (!scene.has_bias) {
      pixels.sort((a, b) => computeDistance(b, origin) - computeDistance(a, origin));
      pixels.pop();
    }
    const canStay = previousPixels.length === pixels.length && previousPixels.every(isOnLine);
    return canStay ? previousPixels : pixels;
  },
  getFreeAxes: ({ spec }) => [+!!spec.classes.length, 1],
  getEnds: ({ axes }, pixels) => [...pixels, toPixel(axes, [0, 0])].slice(0, 2),
  /** Python puts the positive class left of the direction, so that is taken from the start. */
  createAction(view, pixels, initialPixels) {
    const line = toScreenLine(view.axes, view.initialWeights);
    const [[x0, y0], [x1, y1]] = this.getEnds(view, initialPixels);
    const isReversed = line && line[1] * (y1 - y0) < line[2] * (x1 - x0);
    const points = this.getEnds(view, pixels).map((pixel) => view.axes.toData(pixel));
    return ["move-start", "line", (isReversed ? points.reverse() : points).flat().join("_")];
  },
};

export class StartEditor {
  pixels = []; // of the handles

  constructor(player, panel) {
    Object.assign(this, { player, panel });
    this.handles = [0, 1].map((index) =>
      createElement("button", {
        type: "button",
        class: "lab-start-handle",
        role: "slider",
        onpointerdown: (event) => {
          event.stopPropagation(); // or a click would probe the plot
          this.onPointerDown(event, [index]);
        },
        onkeydown: (event) => this.onKeyDown(event, index),
        onkeyup: ({ key }) => key in KEY_DIRECTIONS && this.commitGesture(),
        onblur: () => this.gesture?.isKeyboard && this.commitGesture(),
      }),
    );
    this.line = createSvg("line", { onpointerdown: (event) => this.onPointerDown(event, [0, 1]) });
    const svg = createSvg("svg", { "aria-hidden": true }, this.line);
    this.node = createDiv("lab-start-editor", svg, ...this.handles);
    this.node.onpointermove = (event) => this.onPointerMove(event);
    this.node.onlostpointercapture = () => this.commitGesture();
  }

  /** Return what the panel shows, with its `target`, or undefined if no start can be dragged. */
  getView() {
    const [{ scene, host, options }, { spec }] = [this.player, this.panel];
    if (!scene.has_movable_start || options.is_locked || !host.canDispatch(["move-start"])) return;
    const isLine =
      spec?.chart_type === "plane" && scene.kind === "run" && scene.plot_type === "plane";
    const [target, axes] = [
      spec?.surface ? SURFACE_TARGET : isLine && LINE_TARGET,
      this.panel.getAxes(),
    ];
    if (target && axes)
      return { scene, spec, axes, target, initialWeights: scene.getPlotWeights(0) };
  }

  /** Move the handles to the scene's start, unless a gesture or its action is ahead of the scene. */
  render() {
    const [view, { options }] = [this.getView(), this.player];
    const isAhead = this.gesture || options === this.staleOptions || options.hasPendingActions;
    if (!view) this.pixels = [];
    else if (!isAhead || !this.pixels.length)
      this.pixels = view.target.locateHandles(view, this.pixels);
    else if (view.spec.surface && !view.spec.surface.mesh)
      this.pixels[0][1] = view.target.locateHandles(view)[0][1];
    this.handles.forEach((handle, index) => {
      const pixel = this.pixels[index];
      handle.toggleAttribute("hidden", !pixel);
      if (!pixel) return;
      const position = toRoundedData(view.axes, pixel);
      const label = view.scene.translate(view.spec.surface ? "start-point" : "start-handle");
      const [freeX] = view.target.getFreeAxes(view);
      setAttributes(handle, {
        style: `left: ${pixel[0]}px; top: ${pixel[1]}px`,
        title: label,
        "aria-label": label,
        "aria-valuenow": position[1 - freeX],
        "aria-valuetext": position.map((value) => formatNumber(value)).join(", "),
      });
    });
    this.renderLine(view);
  }

  /** The line is grabbed to shift it, except in a drawing, where a click there adds a point. */
  renderLine(view) {
    const ends = this.pixels.length && view.target.getEnds?.(view, this.pixels);
    setAttributes(this.node, {
      "data-has-line": !!ends,
      "data-can-grab": !view?.scene.drawing,
      "data-dragging": !!this.gesture?.action,
    });
    if (!ends) return;
    const [[x0, y0], [x1, y1], length] = [...ends, computeDistance(...ends)];
    const [a, b] = [(y1 - y0) / length, (x0 - x1) / length];
    const [start, end] = splitBox(view.axes.box, [-a * x0 - b * y0, a, b]).ends;
    if (end) setAttributes(this.line, { x1: start[0], y1: start[1], x2: end[0], y2: end[1] });
  }

  startGesture(indices, fields) {
    const view = this.getView();
    this.gesture = { view, indices, initialPixels: this.pixels, offset: [0, 0], ...fields };
  }

  onPointerDown(event, indices) {
    if (event.button || !event.isPrimary) return;
    this.startGesture(indices, { origin: [event.clientX, event.clientY] });
    event.target.setPointerCapture(event.pointerId);
  }

  onPointerMove({ clientX, clientY, isPrimary }) {
    const origin = this.gesture?.origin;
    if (!origin || !isPrimary) return;
    const offset = [clientX - origin[0], clientY - origin[1]];
    if (this.gesture.action || Math.hypot(...offset) > MIN_DRAG_PIXELS) this.moveHandles(offset);
  }

  onKeyDown(event, index) {
    const direction = KEY_DIRECTIONS[event.key];
    if (!direction) return;
    event.preventDefault();
    if (!this.gesture) this.startGesture([index], { isKeyboard: true });
    const { offset, view } = this.gesture;
    // With one free axis, all four keys move along it, as on any slider.
    const [isFreeX, isFreeY] = view.target.getFreeAxes(view);
    const amount = direction[0] - direction[1];
    const step = isFreeX && isFreeY ? direction : [amount, -amount];
    this.moveHandles(offset.map((value, axis) => value + KEY_STEP_PIXELS * step[axis]));
  }

  /** Move the gesture's handles by `offset` pixels from where it began, and preview that run. */
  moveHandles(offset) {
    const { gesture, player } = this;
    const { view, indices, initialPixels } = gesture;
    const [{ target, axes }, freeAxes] = [view, view.target.getFreeAxes(view)];
    const { left, right, top, bottom } = axes.box;
    const pixels = initialPixels.map((pixel, index) => {
      const [x, y] = pixel.map((value, axis) => value + offset[axis] * freeAxes[axis]);
      return indices.includes(index) ? [clamp(x, left, right), clamp(y, top, bottom)] : pixel;
    });
    if (target.getEnds && computeDistance(...target.getEnds(view, pixels)) < MIN_HANDLE_DISTANCE)
      return;
    const action = target.createAction(view, pixels, initialPixels);
    if (!gesture.action) {
      player.savePosition();
      player.playhead.seekToEnd();
    }
    // The axes depend on the start, so they would move under the pointer.
    this.panel.isFigureFrozen = true;
    const isChanged = `${action}` !== `${gesture.action}`;
    Object.assign(gesture, { offset, action });
    this.pixels = pixels;
    this.render();
    if (isChanged) player.host.previewAction?.(action);
  }

  commitGesture() {
    const [action, { player }] = [this.gesture?.action, this];
    this.gesture = undefined;
    this.panel.isFigureFrozen = false;
    if (!action) return;
    this.staleOptions = player.options;
    player.dispatchAtEnd(action);
  }

  /** Return the action that starts from a line across the plot, if there is none to drag. */
  createLineAction() {
    const view = this.getView();
    if (view?.target !== LINE_TARGET || this.pixels.length) return;
    const { left, right, top, bottom } = view.axes.box;
    // It rises gently across the lower half.
    const fractions = view.scene.has_bias ? [0.2, 0.8] : [0.8];
    const pixels = fractions.map((fraction) =>
      interpolate([left, bottom], [right, (top + bottom) / 2], fraction),
    );
    return LINE_TARGET.createAction(view, pixels, pixels);
  }
}
