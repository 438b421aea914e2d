// The scatter plot's legend. It is drawn on the canvas, so that exported images include it.

const LINE_HEIGHT = 1.5; // times the font size

export function drawLegend(renderer, scene, spec) {
  const { fontSize } = renderer.theme;
  for (const { label, drawSymbol, x, row } of layOutEntries(renderer, scene, spec)) {
    const y = fontSize + row * LINE_HEIGHT * fontSize;
    drawSymbol([x, y]);
    renderer.drawText(label, [x + 12 * renderer.markScale, y]);
  }
}

/** Return the height that the legend needs above the plot, in pixels. */
export function measureLegendHeight(renderer, scene, spec) {
  const lastRow = layOutEntries(renderer, scene, spec).at(-1)?.row ?? -1;
  return renderer.theme.fontSize * (2 + LINE_HEIGHT * lastRow);
}

function layOutEntries(renderer, scene, spec) {
  const { panelWidth, theme, markScale } = renderer;
  const left = panelWidth > 32 * theme.fontSize ? 4 * theme.fontSize + 8 : 12;
  let [x, row] = [left, 0];
  return getEntries(renderer, scene, spec).map(({ label, drawSymbol }) => {
    if (x > left && x + 12 * markScale + renderer.measureWidth(label) > panelWidth)
      [x, row] = [left, row + 1];
    const entry = { label, drawSymbol, x, row };
    x += renderer.measureWidth(label) + 30 * markScale;
    return entry;
  });
}

function getEntries(renderer, scene, { classes, hidesLegend }) {
  if (hidesLegend) return [];
  const entries = classes.map((label, classIndex) => {
    return { label, drawSymbol: (pixel) => renderer.drawMarkers([pixel], classIndex, 5) };
  });
  const addEntry = (key, drawSymbol) => entries.push({ label: scene.translate(key), drawSymbol });
  const addLine = (key, colour, dash) =>
    addEntry(key, ([x, y]) => renderer.drawSegment([x - 8, y], [x + 8, y], { colour, dash }));
  const { kind, plot_type: plotType, arrays } = scene;
  const hasHiddenLayer = kind === "network" && scene.networks[0].sizes.length > 2;
  if (arrays.test_points)
    addEntry("legend-test", (pixel) => renderer.drawMarkers([pixel], -1, 4.5, true));
  if (hasHiddenLayer && plotType === "plane" && !classes.length)
    addLine("unit-contributions", "accent");
  if (arrays.error_mask)
    addEntry("legend-misclassified", (pixel) => renderer.drawErrorSquares([pixel], 5, 1.5));
  if (plotType === "prediction") addLine("perfect", "foreground");
  else if (kind === "run" && !classes.length) {
    addLine("after", "foreground");
    addLine("before", "muted", [4, 5]);
  }
  if (scene.best && !scene.hasMovingPoints) addLine("least-squares", "success", [2, 4]);
  if (kind === "run" && arrays.point && renderer.panelWidth > 41 * renderer.theme.fontSize)
    addEntry("legend-current", (pixel) => renderer.drawCircle(pixel, 6, { colour: "foreground" }));
  return entries;
}
