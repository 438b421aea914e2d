// Canvas drawing primitives in the pixels of one plot. A colour is a CSS variable's name.

import { CLASS_COLOURS, getClassIndex, MARKER_POLYGONS } from "./class_styles.js";
import { clamp, containsPixel, getCentre } from "./geometry.js";

export const DASH_PATTERNS = [[], [10, 8], [1, 7], [12, 7, 1, 7]]; // for the runs of a comparison
const BASE_FONT_SIZE = 13; // pixels
const LABEL_PADDING = 4; // pixels by which a label's background is taller than its text
const MAX_COORDINATE = 2e4; // pixels. A diverged run's coordinates are clamped to this.

export const clampCoordinate = (value) => clamp(value, -MAX_COORDINATE, MAX_COORDINATE);

/** Return the factor by which markers and lines grow with the text, as on a projector. */
export const getMarkScale = ({ fontSize }) => Math.max(1, fontSize / BASE_FONT_SIZE);

/** Clear `canvas`, give it `size` = [width, height] in CSS pixels, and return its context. */
export function resetCanvas(canvas, size) {
  const [width, height] = size.map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) {
    Object.assign(canvas, { width, height });
    canvas.style.width = `${size[0]}px`;
  }
  const context = canvas.getContext("2d");
  context.resetTransform();
  context.clearRect(0, 0, width, height);
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

export class CanvasRenderer {
  /** The members of `axes` (see `Panel.getAxes`) become properties. */
  constructor(context, axes, theme) {
    const markScale = getMarkScale(theme);
    Object.assign(this, { context, theme, markScale, labelBoxes: [], deferredLabels: [] }, axes);
    context.font = `${theme.fontSize}px ${theme.fontFamily}`;
    context.lineJoin = context.lineCap = "round";
  }

  get centre() {
    return getCentre(this.box);
  }

  /** Call `draw` with the canvas clipped to the axes. */
  withClip(draw) {
    const { context, box } = this;
    context.save();
    context.beginPath();
    context.rect(box.left, box.top, box.right - box.left, box.bottom - box.top);
    context.clip();
    draw();
    context.restore();
  }

  toPixel([x, y]) {
    return [clampCoordinate(this.xScale(x)), clampCoordinate(this.yScale(y))];
  }

  contains(pixel) {
    return containsPixel(this.box, pixel);
  }

  /** Stroke or fill the path that `buildPath(context)` creates. */
  drawShape({ colour, width = 2, dash = [], alpha = 1, fill = false }, buildPath) {
    const { context } = this;
    context.beginPath();
    buildPath(context);
    context.globalAlpha = alpha;
    context.strokeStyle = context.fillStyle = this.theme.getColour(colour);
    context.lineWidth = width * this.markScale;
    context.setLineDash(dash.map((length) => length * this.markScale));
    if (fill) context.fill();
    else context.stroke();
    context.globalAlpha = 1;
  }

  drawPath(pixels, style) {
    this.drawShape(style, (context) => {
      for (const [x, y] of pixels) context.lineTo(x, y);
    });
  }

  drawSegment(start, end, style) {
    this.drawPath([start, end], style);
  }

  drawCircle([x, y], radius, style) {
    this.drawShape(style, (context) => context.arc(x, y, radius * this.markScale, 0, 2 * Math.PI));
  }

  drawRect(rect, style) {
    this.drawShape(style, (context) => context.rect(...rect));
  }

  /** Tint the polygons `neg` and `pos`, as `splitBox` returns them, in their classes' colours. */
  drawRegions(polygons) {
    for (const colour of ["neg", "pos"])
      this.drawPath(polygons[colour] ?? [], { colour, alpha: 0.13, fill: true });
  }

  /** Draw markers that match Plotly's. `classIndex` is -1 for points without a class. */
  drawMarkers(pixels, classIndex, baseRadius, isHollow) {
    const radius = baseRadius * this.markScale;
    const [{ context, theme }, polygon] = [this, MARKER_POLYGONS[classIndex]];
    const strokeStyle = theme.getColour(CLASS_COLOURS[classIndex] ?? "point");
    const fillStyle = isHollow ? theme.getColour("background") : strokeStyle;
    Object.assign(context, { fillStyle, strokeStyle, lineWidth: 1.6 * this.markScale });
    context.setLineDash([]);
    for (const [x, y] of pixels) {
      context.beginPath();
      for (let index = 0; index < polygon?.x.length; index++)
        context.lineTo(x + polygon.x[index] * radius, y + polygon.y[index] * radius);
      if (!polygon) context.arc(x, y, radius, 0, 2 * Math.PI);
      context.closePath();
      context.fill();
      if (isHollow) context.stroke();
    }
  }

  /** Draw one marker. `label` is a value of y, or undefined for a point without a class. */
  drawMarker(pixel, label, radius) {
    this.drawMarkers([pixel], label === undefined ? -1 : getClassIndex(label), radius);
  }

  /** Draw all plotted points of `scene`, each at `getPixel(pointIndex)`. */
  drawPoints(scene, radius, getPixel) {
    const classCount = scene.scatterSpec.classes.length;
    const points = Array.from({ length: scene.plotted_count }, (_, index) => index);
    if (!classCount) return this.drawMarkers(points.map(getPixel), -1, radius);
    for (let classIndex = 0; classIndex < classCount; classIndex++) {
      const members = points.filter((point) => getClassIndex(scene.arrays.y[point]) === classIndex);
      this.drawMarkers(members.map(getPixel), classIndex, radius);
    }
  }

  /** Outline misclassified points with squares, which leave their shapes and colours visible. */
  drawErrorSquares(pixels, baseHalfSide, baseLineWidth) {
    const [halfSide, lineWidth] = [baseHalfSide * this.markScale, baseLineWidth * this.markScale];
    Object.assign(this.context, { strokeStyle: this.theme.getColour("error"), lineWidth });
    this.context.setLineDash([]);
    for (const [x, y] of pixels)
      this.context.strokeRect(x - halfSide, y - halfSide, 2 * halfSide, 2 * halfSide);
  }

  drawArrow(start, end, { colour, width = 2.5, dash }) {
    this.drawSegment(start, end, { colour, width, dash });
    this.drawArrowhead(start, end, 11 * this.markScale, { colour, width });
  }

  drawArrowhead(start, [x, y], length, style) {
    const angle = Math.atan2(y - start[1], x - start[0]);
    const getBarb = (turn) => [
      x - length * Math.cos(angle + turn),
      y - length * Math.sin(angle + turn),
    ];
    this.drawPath([getBarb(0.5), [x, y], getBarb(-0.5)], style);
  }

  /** Draw an arrow at the plot's edge that points along `direction`, with `text` at its tail. */
  drawOffscreenArrow(direction, text, colour = "foreground") {
    const [{ left, right, top, bottom }, [x, y]] = [this.box, this.centre];
    const [dx, dy] = direction.map((component) => component / Math.hypot(...direction));
    const toEdge = Math.min((right - left) / 2 / Math.abs(dx), (bottom - top) / 2 / Math.abs(dy));
    const getPixel = (inset) => [x + dx * (toEdge - inset), y + dy * (toEdge - inset)];
    this.drawArrow(getPixel(36), getPixel(6), { colour });
    this.drawNote(text, getPixel(56), colour);
  }

  measureWidth(text) {
    return this.context.measureText(text).width;
  }

  drawText(text, [x, y], colour = "foreground") {
    this.context.textBaseline = "middle";
    this.context.fillStyle = this.theme.getColour(colour);
    this.context.fillText(text, x, y);
  }

  /** Return the width and height that `text` needs as a label. */
  measureLabel(text) {
    return [this.measureWidth(text) + 8, this.theme.fontSize + 1];
  }

  /**
   * Label an element: draw `text` at the first of `candidates` that overlaps no earlier label.
   * If there is none, the label is omitted.
   */
  drawLabel(text, candidates, colour = "foreground") {
    const box = candidates
      .map((candidate) => this.fitLabel(text, candidate))
      .find((candidate) => this.isFree(candidate));
    if (box) this.fillLabel(text, box, colour);
  }

  /** Queue a call of `drawLabel` for `drawDeferredLabels`, so that no shape covers the label. */
  deferLabel(text, candidates, colour) {
    this.deferredLabels.push([text, candidates, colour]);
  }

  drawDeferredLabels() {
    for (const args of this.deferredLabels.splice(0)) this.drawLabel(...args);
  }

  /** Draw text that belongs to no element. It wraps, and moves vertically to avoid other labels. */
  drawNote(text, pixel, colour = "foreground") {
    const isInLowerHalf = pixel[1] > this.centre[1]; // there, later notes go above earlier ones
    const box = this.fitLabel(text, pixel);
    const breakIndex = text.slice(0, 0.6 * text.length).search(/[ ：，][^ ：，]*$/) + 1;
    if (box.size[0] > this.box.right - this.box.left && breakIndex) {
      const lines = [text.slice(0, breakIndex).trim(), text.slice(breakIndex)];
      for (const line of isInLowerHalf ? lines.reverse() : lines)
        this.drawNote(line, pixel, colour);
      return;
    }
    const shift = (isInLowerHalf ? -1 : 1) * (box.size[1] + LABEL_PADDING);
    while (!this.isFree(box)) box.centre[1] += shift;
    this.fillLabel(text, box, colour);
  }

  /** Return the box of a label centred on `[x, y]`, shifted just enough to be inside the plot. */
  fitLabel(text, [x, y]) {
    const { left, right, top, bottom } = this.box;
    const size = this.measureLabel(text);
    const [dx, dy] = [size[0] / 2, (size[1] + LABEL_PADDING) / 2];
    return { centre: [clamp(x, left + dx, right - dx), clamp(y, top + dy, bottom - dy)], size };
  }

  isFree(box) {
    return !this.labelBoxes.some((other) => doBoxesOverlap(box, other));
  }

  fillLabel(text, box, colour, fillColour = "background") {
    const [[x, y], width, height] = [box.centre, box.size[0], box.size[1] + LABEL_PADDING];
    this.labelBoxes.push(box);
    this.drawShape({ colour: fillColour, alpha: 0.85, fill: true }, (context) =>
      context.roundRect(x - width / 2, y - height / 2, width, height, 4),
    );
    this.drawText(text, [x - width / 2 + 4, y], colour);
  }
}

/** A label's box is `{ centre: [x, y], size: [width, height] }`. */
function doBoxesOverlap(a, b) {
  return [0, 1].every(
    (axis) => 2 * Math.abs(a.centre[axis] - b.centre[axis]) < a.size[axis] + b.size[axis],
  );
}
