// Reads the colours and the font from CSS. player/player.css defines the colours.

import { setAttributes } from "../dom.js";
import { TICK_STANDOFF, TITLE_STANDOFF } from "./axes.js";
import { getMarkScale } from "./canvas_renderer.js";

const colourParser = document.createElement("canvas").getContext("2d");

/** Return the theme of the player's `root` element, and set its data-theme to light or dark. */
export function readTheme(root) {
  const style = getComputedStyle(root);
  colourParser.fillStyle = style.getPropertyValue("--background").trim(); // reads back as #rrggbb
  const scheme = Number.parseInt(colourParser.fillStyle.slice(3, 5), 16) < 128 ? "dark" : "light";
  for (const node of [root, root.closest(".lab-page") ?? root])
    setAttributes(node, { "data-theme": scheme });
  const colours = {};
  const getColour = (name) => (colours[name] ??= style.getPropertyValue(`--${name}`).trim());
  const fontSize = Number.parseFloat(style.getPropertyValue("--font-size-small"));
  return { id: `${scheme} ${fontSize}`, getColour, fontSize, fontFamily: style.fontFamily };
}

/** Parse a Plotly figure from Python, resolve its `var(--name)` colours, and apply the theme. */
export function applyTheme(figureJson, { getColour, fontSize: size, fontFamily }) {
  const figure = JSON.parse(figureJson.replace(/var\(--([\w-]+)\)/g, (_, name) => getColour(name)));
  const markScale = getMarkScale({ fontSize: size });
  for (const { marker, line } of figure.data) {
    if (marker?.size > 0) marker.size *= markScale;
    if (line?.width) line.width *= markScale;
  }
  const axis = {
    gridcolor: getColour("grid"),
    zerolinecolor: getColour("axis"),
    zeroline: false,
    ticks: "", // beside a heat map or contours, Plotly would add marks and move the labels
    ticklabelstandoff: TICK_STANDOFF,
    title: { standoff: TITLE_STANDOFF, font: { size } },
  };
  Object.assign(figure.layout, {
    template: { layout: { xaxis: axis, yaxis: axis } },
    font: { family: fontFamily, size, color: getColour("foreground") },
    hoverlabel: { namelength: -1, font: { size } },
    paper_bgcolor: getColour("background"),
    plot_bgcolor: getColour("background"),
    showlegend: false,
  });
  return figure;
}
