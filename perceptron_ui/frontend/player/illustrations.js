// Two static SVG illustrations: a biological neuron, and the parts that are measured on an iris.

import { createSvg } from "../dom.js";

export const createPath = (d, className, attributes) =>
  createSvg("path", { d, class: className, ...attributes });

export const createText = (x, y, text, className = "lab-text-outline") =>
  createSvg("text", { x, y, class: className }, text);

export const createFigure = (height, label, ...children) =>
  createSvg("svg", { viewBox: `0 0 340 ${height}`, role: "img", "aria-label": label }, ...children);

export function renderNerveCell(scene) {
  const dendrites =
    "M150 34Q112 30 84 14M116 27Q96 30 62 26M84 14L58 15M84 14L72 3M148 42Q110 44 56 46M92 45L70 56M150 50Q124 62 98 64M126 60L116 72";
  const soma = "M144 30Q160 30 168 16Q176 34 200 42Q178 50 170 66Q160 54 144 54Q150 42 144 30Z";
  return createFigure(
    96,
    scene.translate("cell"),
    createPath(dendrites, "lab-fibre"),
    createPath("M196 42H300M300 42Q314 38 326 24M300 42H332M300 42Q314 46 326 60", "lab-fibre"),
    ...[208, 236, 264].map((x) => createSvg("rect", { x, y: 36, width: 24, height: 12, rx: 6 })),
    createPath(soma, "lab-soma"),
    createSvg("circle", { cx: 168, cy: 42, r: 7 }),
    createText(62, 84, scene.translate("dendrites")),
    createText(170, 84, scene.translate("soma")),
    createText(280, 84, scene.translate("axon")),
  );
}

/** A side view: the petals point up, and the larger sepals point down. */
export function renderFlower(scene) {
  const rotateBy = (angle) => ({ transform: `translate(170 92) rotate(${angle})` });
  const createLeaf = (angle, length, width, className) => {
    const d = `M0 0C${width / 3} ${-length / 3} ${width} ${-0.8 * length} 0 ${-length}C${-width} ${-0.8 * length} ${-width / 3} ${-length / 3} 0 0Z`;
    return createPath(d, className, rotateBy(angle));
  };
  const createRuler = (angle, length) =>
    createPath(`M0 0V${-length}m-5 0h10M-5 0h10`, "lab-ruler", rotateBy(angle));
  const formatLabel = (key) => `${scene.translate(key)} · ${scene.translate("length")}`;
  return createFigure(
    190,
    scene.translate("flower"),
    createPath("M170 92Q166 140 170 188", "lab-stem"),
    ...[-112, 112, 180].map((angle) => createLeaf(angle, angle < 180 ? 122 : 62, 58, "lab-sepal")),
    ...[-32, 0, 32].map((angle) => createLeaf(angle, 82, 32, "lab-petal")),
    createRuler(32, 82),
    createRuler(-112, 122),
    createText(278, 30, formatLabel("petal")),
    createText(70, 172, formatLabel("sepal")),
  );
}
