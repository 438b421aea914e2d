// A square canvas that records strokes from a mouse, a finger, a pen or the arrow keys.

import { resetCanvas } from "../charts/canvas_renderer.js";
import { clamp } from "../charts/geometry.js";
import { createElement, getPointerPosition } from "../dom.js";

const SIZE = 1000; // the strokes' coordinates run from 0 to this
const KEY_STEP = 100;
const KEY_DIRECTIONS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class StrokeInput {
  strokes = [];
  cursor = [300, 200]; // of the keyboard
  maxPoints = Infinity;

  constructor(onChange) {
    this.onChange = onChange;
    const onPointerEnd = ({ pointerId }) => {
      if (pointerId === this.pointerId) this.pointerId = undefined;
    };
    this.node = createElement("canvas", {
      class: "lab-pad",
      "data-testid": "digit-pad",
      "data-prediction": "",
      role: "application",
      tabindex: 0,
      onpointerdown: (event) => this.onPointerDown(event),
      onpointermove: (event) => event.pointerId === this.pointerId && this.addPointer(event),
      onlostpointercapture: onPointerEnd,
      onkeydown: (event) => this.onKeyDown(event),
      onfocus: () => this.paint(),
      onblur: () => this.paint(),
    });
  }

  onPointerDown(event) {
    if (event.button || this.pointerId !== undefined) return; // a second finger, or a palm
    event.preventDefault(); // it takes no focus, so that the arrow keys still control playback
    this.node.setPointerCapture(event.pointerId);
    Object.assign(this, { pointerId: event.pointerId, keyStroke: undefined });
    this.strokes.push([]);
    this.addPointer(event);
  }

  addPointer(event) {
    const scale = SIZE / this.node.offsetWidth;
    const position = getPointerPosition(event, this.node);
    this.addPoint(position.map((length) => clamp(Math.round(scale * length), 0, SIZE)));
  }

  /** The arrow keys move the cursor, and with Shift they draw. */
  onKeyDown(event) {
    if (["Delete", "Backspace"].includes(event.key)) return this.clear();
    const [direction, start] = [KEY_DIRECTIONS[event.key], this.cursor];
    if (!direction) return;
    event.preventDefault();
    this.cursor = start.map((value, axis) => clamp(value + KEY_STEP * direction[axis], 0, SIZE));
    if (!event.shiftKey) this.keyStroke = undefined;
    else if (!this.keyStroke) {
      this.keyStroke = [start];
      this.strokes.push(this.keyStroke);
    }
    if (event.shiftKey) this.addPoint(this.cursor);
    else this.paint();
  }

  addPoint(point) {
    if (!this.strokes.length) this.strokes.push([]); // cleared during the stroke
    this.strokes.at(-1).push(point);
    if (this.strokes.flat().length > this.maxPoints) {
      // Keep every other point, and each stroke's ends. Of too many strokes, the oldest go.
      const isKept = (_, index, stroke) => index % 2 === 0 || index === stroke.length - 1;
      this.strokes = this.strokes.slice(-this.maxPoints / 4).map((stroke) => stroke.filter(isKept));
    }
    this.paint();
    this.onChange();
  }

  clear() {
    Object.assign(this, { strokes: [], keyStroke: undefined });
    this.paint();
    this.onChange();
  }

  paint() {
    const { node, theme } = this;
    const width = node.parentNode.clientWidth;
    if (!theme || !width) return;
    const context = resetCanvas(node, [width, width]);
    context.scale(width / SIZE, width / SIZE);
    Object.assign(context, { lineCap: "round", lineJoin: "round", lineWidth: 55 });
    const drawStroke = (stroke, colour) => {
      context.strokeStyle = theme.getColour(colour);
      context.beginPath();
      context.moveTo(stroke[0][0] + 0.1, stroke[0][1]); // so that a single point is a dot
      for (const point of stroke) context.lineTo(...point);
      context.stroke();
    };
    for (const stroke of this.strokes) drawStroke(stroke, "ink");
    if (node.matches(":focus")) drawStroke([this.cursor], "neg");
  }
}
