// An init script. `findIllegibleText` lists the text that overlaps other text or is clipped.
{
  const canvasTexts = new Map(); // each canvas's texts since it was last cleared
  const context = CanvasRenderingContext2D.prototype;
  const { fillText, clearRect } = context;
  context.clearRect = function (...box) {
    canvasTexts.set(this.canvas, []);
    clearRect.apply(this, box);
  };
  context.fillText = function (text, x, y, ...rest) {
    const size = Number.parseFloat(this.font);
    canvasTexts.get(this.canvas)?.push([text, x, y - size / 2, this.measureText(text).width, size]);
    fillText.call(this, text, x, y, ...rest);
  };

  // A plain object, because the pairwise comparison is slow through DOMRect's getters.
  const createBox = (left, top, width, height) => {
    return { left, top, width, height, right: left + width, bottom: top + height };
  };

  function* iterTexts() {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const [text, owner] = [walker.currentNode.data.trim(), walker.currentNode.parentElement];
      if (!text || !owner.checkVisibility({ visibilityProperty: true })) continue;
      if (owner.closest(".lab-visually-hidden, option, #js-plotly-tester, [href='#stMain']"))
        continue;
      const range = document.createRange();
      range.selectNode(walker.currentNode);
      // A line's box is taller than its letters.
      for (const { x, y, width, height } of range.getClientRects())
        yield { text, owner, box: createBox(x, y + 0.2 * height, width, 0.6 * height) };
    }
    for (const [owner, entries] of canvasTexts) {
      const { x, y } = owner.getBoundingClientRect();
      for (const [text, left, top, ...size] of owner.checkVisibility() ? entries : [])
        yield { text, owner, box: createBox(x + left, y + top, ...size) };
    }
  }

  const measureOverlap = (first, second, [start, end]) =>
    Math.min(first[end], second[end]) - Math.max(first[start], second[start]);
  const [HORIZONTAL, VERTICAL] = [
    ["left", "right"],
    ["top", "bottom"],
  ];

  /** Return those of `node` and its ancestors that clip their content, memoized in `cache`. */
  function getClippingAncestors(node, cache) {
    if (!node) return [];
    if (!cache.has(node)) {
      const { overflow, contain } = getComputedStyle(node);
      const clips = overflow !== "visible" || contain === "strict" || node.nodeName === "CANVAS";
      const entries = clips ? [{ node, bounds: node.getBoundingClientRect() }] : [];
      cache.set(node, [...entries, ...getClippingAncestors(node.parentElement, cache)]);
    }
    return cache.get(node);
  }

  /** With `allowsScrolling`, text outside the player may overflow its container vertically. */
  window.findIllegibleText = (allowsScrolling) => {
    const [problems, visibleTexts, cache] = [[], [], new Map()];
    for (const { text, owner, box } of iterTexts()) {
      let isScrolledAway = false;
      for (const { node, bounds } of getClippingAncestors(owner, cache)) {
        const isClipped = measureOverlap(box, bounds, VERTICAL) < box.height - 1;
        const canScroll = allowsScrolling && !node.closest(".lab-player");
        isScrolledAway ||= isClipped && canScroll;
        if (measureOverlap(box, bounds, HORIZONTAL) < box.width - 2 || (isClipped && !canScroll))
          problems.push(`“${text}” is clipped by ${node.className.baseVal ?? node.className}`);
      }
      if (isScrolledAway) continue;
      const formula = owner.closest("math");
      for (const other of visibleTexts) {
        if (formula && formula === other.formula) continue;
        if (
          measureOverlap(box, other.box, HORIZONTAL) > 2 &&
          measureOverlap(box, other.box, VERTICAL) > 1
        )
          problems.push(`“${text}” overlaps “${other.text}”`);
      }
      visibleTexts.push({ text, box, formula });
    }
    if (!visibleTexts.length) throw new Error("The page has no visible text.");
    return [...new Set(problems)];
  };
}
