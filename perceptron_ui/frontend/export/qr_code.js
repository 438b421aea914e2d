// Projector mode's dialog with the page's URL as a large QR code.

import { createElement, createSvg } from "../dom.js";
import { isLoopbackUrl } from "./share_link.js";

export function showQrCode({ options, scene, root }) {
  const { code: rows, url } = options.share_link;
  const squares = rows.flatMap((row, y) =>
    [...row].map((bit, x) => (bit === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const viewBox = `-4 -4 ${rows.length + 8} ${rows.length + 8}`; // with a quiet zone of 4 modules
  const image = createSvg("svg", { viewBox, role: "img", "aria-label": scene.translate("code") });
  image.append(createSvg("path", { d: squares.join("") }));
  const dialog = createElement("dialog", { class: "lab-qr-dialog", role: "dialog" });
  if (isLoopbackUrl(url)) dialog.append(scene.translate("local-only"));
  else dialog.append(image, createElement("p", {}, url));
  dialog.onclose = () => dialog.remove();
  dialog.onclick = () => dialog.close();
  dialog.onkeydown = ({ key }) => key !== "Tab" && dialog.close(); // a remote has no Escape key
  root.append(dialog);
  dialog.showModal();
}
