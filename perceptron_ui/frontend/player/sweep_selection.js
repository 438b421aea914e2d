// Input on the overview of a grid or a seed sweep: pointing previews a run, and a click opens it.

import { clamp } from "../charts/geometry.js";
import { getPointerPosition } from "../dom.js";

const MAX_CLICK_DISTANCE = 4; // pixels. A longer drag only previews, as a finger needs.
const CONTROL_SELECTOR =
  "button, a, summary, select, input:not([type=range]), [role]:not([role=img])";

export function listenToSweepSelection(panel, playhead, host) {
  let gesture;
  const locateRun = (event) =>
    findRun(panel, getPointerPosition(event, panel.node), playhead.scene);
  panel.node.addEventListener("pointerdown", (event) => {
    gesture = event.button === 0 && locateRun(event).isHit && { x: event.x, y: event.y };
    if (gesture) panel.node.setPointerCapture(event.pointerId);
  });
  panel.node.addEventListener("pointermove", (event) => {
    const { frame, isHit } = locateRun(event);
    panel.node.style.cursor = isHit ? "pointer" : "";
    if (gesture)
      gesture.isDrag ||= Math.hypot(event.x - gesture.x, event.y - gesture.y) > MAX_CLICK_DISTANCE;
    if ((isHit || gesture?.isDrag) && frame !== undefined && frame !== playhead.frame)
      playhead.seek(frame);
  });
  panel.node.addEventListener("pointerup", (event) => {
    const isClick = gesture && !gesture.isDrag;
    gesture = undefined;
    if (!isClick) return;
    playhead.seek(locateRun(event).frame ?? playhead.frame); // so that Back returns to this run
    openRun(playhead, host);
  });
  panel.node.addEventListener("pointercancel", () => {
    gesture = undefined;
  });
}

/** Return the handler for Enter, which opens the run, or for Up and Down in a grid. */
export function getSweepKeyHandler({ playhead, scene, host }, { key, target }) {
  if (key === "Enter" && scene.slides?.[playhead.frame].open && !target.closest(CONTROL_SELECTOR))
    return () => openRun(playhead, host);
  const offset = { ArrowUp: -1, ArrowDown: 1 }[key] * scene.column_count;
  if (!offset) return undefined;
  const frame = playhead.frame + offset;
  return () => frame in scene.slides && playhead.seek(frame);
}

function openRun({ scene, frame }, { dispatch, canDispatch }) {
  const action = scene.slides[frame].open;
  if (canDispatch(action)) dispatch(action);
}

/** Return the `frame` of the run nearest to `pixel`, and whether the pixel is on that run. */
function findRun(panel, pixel, scene) {
  const { chart_type: chartType, marker_positions: positions } = panel.spec ?? {};
  const axes = scene.slides?.[0].open && (positions || chartType === "column") && panel.getAxes();
  if (!axes) return {};
  if (positions) {
    const isHit = axes.findNearest(positions, pixel, 15) >= 0;
    return { frame: axes.findNearest(positions, pixel), isHit };
  }
  const counts = [scene.column_count, scene.slides.length / scene.column_count];
  const position = axes.toData(pixel).map(Math.round);
  const [column, row] = position.map((index, axis) => clamp(index, 0, counts[axis] - 1));
  const frame = (counts[1] - 1 - row) * counts[0] + column;
  return { frame, isHit: column === position[0] && row === position[1] };
}
