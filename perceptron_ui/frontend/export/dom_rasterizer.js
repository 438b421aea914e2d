// Draws DOM nodes on a canvas, at the positions that the browser has computed for them.
// It supports only the HTML, SVG and CSS that the player's text and diagrams use.

/** `context` must use viewport coordinates. Elements that fail `shouldDraw` are skipped. */
export function drawChildren(context, parent, shouldDraw) {
  for (const child of parent.childNodes) {
    if (child instanceof Text) drawTextNode(context, child, getComputedStyle(parent));
    else if (shouldDraw(child)) drawElement(context, child, shouldDraw);
  }
}

function drawElement(context, element, shouldDraw) {
  const style = getComputedStyle(element);
  if (style.display === "none" || style.visibility === "hidden") return;
  if (element instanceof SVGGeometryElement || element instanceof SVGTextElement)
    return drawSvgElement(context, element, style);
  const { left, top, width, height } = element.getBoundingClientRect();
  context.fillStyle = style.backgroundColor;
  context.fillRect(left, top, width, height);
  context.imageSmoothingEnabled = style.imageRendering !== "pixelated";
  if (element instanceof HTMLCanvasElement) context.drawImage(element, left, top, width, height);
  drawTopBorder(context, style, left, top, width);
  drawChildren(context, element, shouldDraw);
  drawLineSwatch(context, element);
}

function getFont({ fontStyle, fontWeight, fontSize, fontFamily }) {
  return `${fontStyle} ${fontWeight} ${fontSize} ${fontFamily}`;
}

/** Draw the ::after line swatch that follows the labels "w before" and "w after". */
function drawLineSwatch(context, element) {
  const style = getComputedStyle(element, "::after");
  if (style.content !== '""') return;
  const range = new Range();
  range.selectNodeContents(element);
  const { right, top, height } = range.getBoundingClientRect();
  const [margin, width] = [style.marginLeft, style.width].map(Number.parseFloat);
  drawTopBorder(context, style, right + margin, top + height / 2, width);
}

function drawTopBorder(context, style, left, top, width) {
  const thickness = Number.parseFloat(style.borderTopWidth);
  if (!thickness) return;
  const dashLength = style.borderTopStyle === "dashed" ? 2.5 * thickness : width;
  context.fillStyle = style.borderTopColor;
  for (let offset = 0; offset < width; offset += 1.5 * dashLength)
    context.fillRect(left + offset, top, Math.min(dashLength, width - offset), thickness);
}

function drawTextNode(context, node, style) {
  Object.assign(context, { font: getFont(style), fillStyle: style.color });
  const ascent = context.measureText("").fontBoundingBoxAscent;
  for (const { text, left, right, top } of splitLines(node))
    context.fillText(text, left, top + ascent, right - left);
}

/** Split a text node where the browser has wrapped it. */
function splitLines(node) {
  const range = new Range();
  range.selectNode(node);
  const fragments = range.getClientRects().length > 1 ? [...node.data] : [node.data];
  const lines = [];
  let offset = 0;
  for (const text of fragments) {
    range.setStart(node, offset);
    offset += text.length;
    range.setEnd(node, offset);
    const rect = [...range.getClientRects()].find(({ width }) => width > 0);
    if (!rect) continue;
    const [{ left, right, top }, line] = [rect, lines.at(-1)];
    if (line?.top === top) Object.assign(line, { text: line.text + text, right });
    else lines.push({ text, left, right, top });
  }
  return lines;
}

function drawSvgElement(context, element, style) {
  const { a, b, c, d, e, f } = element.getScreenCTM();
  context.save();
  context.transform(a, b, c, d, e, f);
  Object.assign(context, {
    fillStyle: style.fill === "currentcolor" ? style.color : style.fill,
    strokeStyle: style.stroke,
    lineWidth: Number.parseFloat(style.strokeWidth),
    lineCap: style.strokeLinecap,
    lineJoin: "round",
  });
  if (element instanceof SVGTextElement) {
    Object.assign(context, { font: getFont(style), textAlign: "center", textBaseline: "middle" });
    const args = [element.textContent, element.getAttribute("x"), element.getAttribute("y")];
    if (style.stroke !== "none") context.strokeText(...args);
    context.fillText(...args);
  } else {
    const path = toPath2D(element);
    if (style.fill !== "none") context.fill(path);
    if (style.stroke !== "none") context.stroke(path);
  }
  context.restore();
}

function toPath2D(element) {
  if (element instanceof SVGPathElement) return new Path2D(element.getAttribute("d"));
  // A <rect>, or a <circle> as a square whose corner radius is `r`.
  const [path, { x, y, width, height }] = [new Path2D(), element.getBBox()];
  path.roundRect(x, y, width, height, (element.r ?? element.rx).baseVal.value);
  return path;
}
