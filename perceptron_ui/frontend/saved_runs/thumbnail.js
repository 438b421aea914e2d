// A small picture of the player's largest chart.

import { createElement } from "../dom.js";
import { Compositor } from "../export/compositor.js";

const [WIDTH, HEIGHT] = [176, 112]; // pixels: twice the displayed size

/** Resolve to a data URL, or to undefined if the player has meanwhile loaded another run. */
export async function captureThumbnail(player) {
  const { url } = player.options;
  const compositor = await Compositor.create(player, (width) => (3 * WIDTH) / width);
  if (player.options.url !== url) return undefined;
  compositor.drawFrame();
  const { layout, scale, canvas: source } = compositor;
  const area = ({ width, height }) => width * height;
  layout.rects.delete(player.diagram.node); // it looks the same for most runs
  const [rect] = [...layout.rects.values()].sort((first, second) => area(second) - area(first));
  const canvas = createElement("canvas", { width: WIDTH, height: HEIGHT });
  const context = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
  const crop = [rect.left, rect.top, rect.width, rect.height].map((length) => length * scale);
  context.drawImage(source, ...crop, 0, 0, WIDTH, HEIGHT);
  return canvas.toDataURL("image/jpeg", 0.8);
}
