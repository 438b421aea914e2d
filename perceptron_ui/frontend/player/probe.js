// A click on the main plot requests the trained model's prediction for that point.

import { containsPixel, toRoundedData } from "../charts/geometry.js";
import { getPointerPosition } from "../dom.js";

const DOUBLE_CLICK_MS = 300; // a double click resets the zoom instead

export function listenToProbes(panel, player) {
  let timer;
  panel.node.addEventListener("pointerdown", (down) => {
    const isSecondClick = timer !== undefined;
    clearTimeout(timer);
    timer = undefined;
    if (isSecondClick || down.button || !player.scene.takes_probes) return;
    const onPointerUp = (up) => {
      const [axes, pixel] = [panel.getAxes(), getPointerPosition(up, panel.node)];
      const isDrag = Math.hypot(up.x - down.x, up.y - down.y) > 4;
      if (isDrag || up.pointerId !== down.pointerId || !containsPixel(axes.box, pixel)) return;
      timer = setTimeout(() => {
        timer = undefined;
        player.dispatchAtEnd(["set", "", { probe: toRoundedData(axes, pixel).join("_") }]);
      }, DOUBLE_CLICK_MS);
    };
    // On the document, because Plotly covers the page with an element while the button is down.
    document.addEventListener("pointerup", onPointerUp, { once: true, capture: true });
  });
}
