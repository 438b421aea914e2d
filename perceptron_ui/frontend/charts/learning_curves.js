// Learning curves, drawn up to the current frame.

import { clampCoordinate, DASH_PATTERNS } from "./canvas_renderer.js";
import { interpolate } from "./geometry.js";

export function drawLearningCurves(renderer, state, spec) {
  const { scene, frame, previousFrame, progress, previousScene } = state;
  const { box, xScale } = renderer;
  const getX = (index) =>
    spec.counts_updates ? scene.arrays.update[index] : scene.getElapsedEpochs(index);
  const [currentX] = interpolate([getX(previousFrame)], [getX(frame)], progress);
  for (const offset of new Set(spec.curves.map((curve) => curve.offset ?? 0))) {
    const cursor = [box.top, box.bottom].map((y) => [xScale(offset + currentX), y]);
    renderer.drawPath(cursor, { colour: "foreground", width: 1, alpha: 0.35 });
  }

  const previousSpec = previousScene?.panels.find(({ name }) => name === spec.name);
  renderer.withClip(() => {
    for (const curve of previousSpec?.curves ?? [])
      drawCurve(renderer, curve, toPixels(renderer, curve, Infinity), 0.3);
    for (const curve of spec.curves) {
      const pixels = toPixels(renderer, curve, currentX);
      drawCurve(renderer, curve, pixels, 1);
      for (const pixel of curve.y.length <= 30 ? pixels : pixels.slice(-1))
        renderer.drawCircle(pixel, 3.2, { colour: curve.colour, fill: true });
    }
  });
}

/** Return the pixels of a curve's points, up to the x coordinate `maxX`. */
function toPixels(renderer, { x, y, first, lower, offset = 0 }, maxX) {
  const [yScale, pixels] = [lower ? renderer.lowerYScale : renderer.yScale, []];
  for (let index = 0; index < y.length; index++) {
    const pointX = x?.[index] ?? first + index;
    if (pointX > maxX + 1e-9) break;
    pixels.push([renderer.xScale(offset + pointX), clampCoordinate(yScale(y[index]))]);
  }
  return pixels;
}

function drawCurve(renderer, { colour, dash = 0 }, pixels, alpha) {
  const pattern = DASH_PATTERNS[dash].map((length) => 0.7 * length);
  renderer.drawPath(pixels, { colour, width: 2.2, dash: pattern, alpha });
}
