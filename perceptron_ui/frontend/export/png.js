// Exports the current frame as a PNG file.

import { createElement } from "../dom.js";
import { Compositor } from "./compositor.js";

const IMAGE_SCALE = 3;

export async function downloadPng(player) {
  const { scene } = player;
  player.playhead.pause();
  const compositor = await Compositor.create(player, () => IMAGE_SCALE);
  if (player.scene !== scene) return downloadPng(player); // the snapshots are of the old scene
  compositor.drawFrame();
  const download = scene.getFileName("png");
  createElement("a", { href: compositor.canvas.toDataURL("image/png"), download }).click();
}
