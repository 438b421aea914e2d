// Adds, drags and deletes points. Python stores the points and the undo history.

import { CLASS_COLOURS, createClassMarker } from "../charts/class_styles.js";
import { clamp, computeDistance, toRoundedData } from "../charts/geometry.js";
import {
  createButton,
  createDiv,
  createElement,
  getPointerPosition,
  updateChildren,
} from "../dom.js";

const ERASER = "eraser"; // the other tools are class labels, where 0 also stands for -1

const serializePoints = (points) => points.map((point) => point.join("_")).join("~");

export class PointEditor {
  /** `onEdit(action)` receives the action that stores the points after a gesture. */
  constructor({ getAxes, requestRedraw, onEdit, onUndo }) {
    Object.assign(this, { getAxes, requestRedraw, onEdit, onUndo, tool: 0 });
    this.toolbar = createDiv("lab-editor-toolbar");
    this.surface = createElement("div", {
      class: "lab-editor-surface",
      onpointerdown: (event) => this.startGesture(event),
      onpointermove: (event) => this.dragPoint(event),
      onpointerup: () => this.commitGesture(),
      onpointercancel: () => this.cancelGesture(),
      oncontextmenu: (event) => event.preventDefault(),
    });
  }

  /** Copy the scene's points, unless the local ones are newer. */
  update(scene, options) {
    const canUndo = options.can_undo || options.hasPendingActions;
    Object.assign(this, { scene, canUndo, datasetId: scene.drawing.data });
    if (!this.points || !(options.hasPendingActions || this.gesture))
      this.points = scene.drawing.points.map((point) =>
        point.map((value, index) => (index < 2 ? value : Math.max(0, value))),
      );
    this.renderToolbar();
  }

  /** Return the label of each class and, if there may be another class, the lowest unused one. */
  listLabels() {
    const labels = this.scene.drawing.labels.map((label) => Math.max(0, label));
    const unused = [...CLASS_COLOURS.keys()].find((label) => !labels.includes(label));
    return labels.length && labels.length < CLASS_COLOURS.length ? [...labels, unused] : labels;
  }

  renderToolbar(error) {
    const { scene } = this;
    const [{ names }, labels] = [scene.scatterSpec, this.listLabels()];
    if (this.tool !== ERASER && labels.length && !labels.includes(this.tool)) [this.tool] = labels;
    const createToolButton = (label, tool) => {
      const selectTool = () => Object.assign(this, { tool }).renderToolbar();
      return createButton(label, selectTool, { "aria-pressed": tool === this.tool });
    };
    const tools = createDiv(
      "lab-button-group",
      !names.length && createToolButton(`● ${scene.translate("add")}`, 0),
      ...labels.map((label, index) => {
        const button = createToolButton(names[index] ?? scene.translate("add-class"), label);
        button.prepend(createClassMarker(index));
        return button;
      }),
      createToolButton(scene.translate("erase"), ERASER),
    );
    const undoButton = createButton(scene.translate("undo"), this.onUndo);
    undoButton.disabled = !this.canUndo;
    const attributes = { class: error ? "lab-error-text" : "lab-muted", role: "status" };
    const message = createElement("span", attributes, error ?? scene.translate("draw-hint"));
    updateChildren(this.toolbar, tools, undoButton, message);
  }

  /** Return an event's `pixel`, and its `position` in data units, clamped to the axes. */
  locateEvent(event) {
    const [axes, pixel] = [this.getAxes(), getPointerPosition(event, this.surface)];
    const { left, right, top, bottom } = axes.box;
    const clamped = [clamp(pixel[0], left + 3, right - 3), clamp(pixel[1], top + 3, bottom - 3)];
    const isOutside = computeDistance(pixel, clamped) > 5;
    return { axes, pixel, position: toRoundedData(axes, clamped), isOutside };
  }

  startGesture(event) {
    if (!event.isPrimary) return this.cancelGesture(); // a second finger starts a pinch
    const { scene, points } = this;
    const { axes, pixel, position, isOutside } = this.locateEvent(event);
    const hitIndex = axes.findNearest(points, pixel, event.pointerType === "touch" ? 20 : 10);
    this.gesture = { startPixel: pixel, oldPoints: structuredClone(points) };
    if (this.tool === ERASER || event.button === 2) {
      if (hitIndex >= 0) points.splice(hitIndex, 1);
    } else if (hitIndex >= 0) {
      this.gesture.point = points[hitIndex];
    } else if (points.length >= scene.drawing.max_points) {
      this.renderToolbar(scene.translate("full", scene.drawing));
    } else if (!isOutside) {
      this.gesture.point = scene.scatterSpec.names.length ? [...position, this.tool] : position;
      points.push(this.gesture.point);
    }
    this.surface.setPointerCapture(event.pointerId);
    this.requestRedraw();
  }

  dragPoint(event) {
    const { gesture } = this;
    if (!gesture?.point) return;
    const { pixel, position } = this.locateEvent(event);
    gesture.isDrag ||= computeDistance(pixel, gesture.startPixel) > 3;
    if (gesture.isDrag) gesture.point.splice(0, 2, ...position);
    this.requestRedraw();
  }

  cancelGesture() {
    if (this.gesture) this.points = this.gesture.oldPoints;
    this.gesture = undefined;
    this.requestRedraw();
  }

  commitGesture() {
    const [oldPoints, text] = [this.gesture?.oldPoints, serializePoints(this.points)];
    this.gesture = undefined;
    if (oldPoints && serializePoints(oldPoints) !== text)
      this.onEdit(["draw", this.datasetId, text]);
  }

  draw(renderer, radius) {
    const labels = this.listLabels();
    for (const point of this.points)
      renderer.drawMarkers([renderer.toPixel(point)], labels.indexOf(point[2]), radius);
  }
}
