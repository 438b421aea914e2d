// The layout of an exported image or video.

const GAP = 12; // pixels

const getRect = (node) => node.getBoundingClientRect().toJSON();

/** Return `rects`, a Map from each visible node to its rectangle, and the total size. */
export function computeLayout(player) {
  const { root, panels, metrics, heading, diagram, details, illustrations, statusBar } = player;
  const mainNode = player.chartFocus.chart.node;
  const charts = [diagram.node, illustrations, ...panels.map(({ node }) => node)];
  const candidates = new Set([
    mainNode,
    metrics.node,
    heading,
    details,
    ...charts,
    ...player.imageView.nodes,
  ]);
  const nodes = [...candidates].filter((node) => node.offsetHeight);
  const isSingleColumn = getComputedStyle(root).display === "flex";
  const rects = (isSingleColumn ? layOutInTwoColumns : copyScreenLayout)(nodes, root);
  const bottom = Math.max(...[...rects.values()].map(({ top, height }) => top + height));
  const statusRect = { ...getRect(statusBar.node), left: GAP, top: bottom + GAP / 2 };
  rects.set(statusBar.node, statusRect);
  const right = Math.max(...[...rects.values()].map(({ left, width }) => left + width));
  return { rects, width: right + GAP, height: statusRect.top + statusRect.height };
}

function copyScreenLayout(nodes, root) {
  const origin = getRect(root);
  const moveRect = (rect) => {
    return { ...rect, left: rect.left - origin.left + GAP, top: rect.top - origin.top + GAP };
  };
  return new Map(nodes.map((node) => [node, moveRect(getRect(node))]));
}

/** A phone's single column would not fit a slide, so each node joins the shorter of two columns. */
function layOutInTwoColumns(nodes, root) {
  const [rects, heights] = [new Map(), [GAP, GAP]];
  for (const node of nodes) {
    const [rect, column] = [getRect(node), heights[1] < heights[0] ? 1 : 0];
    const left = GAP + column * (root.offsetWidth + GAP);
    rects.set(node, { ...rect, left, top: heights[column] });
    heights[column] += rect.height + GAP / 2;
  }
  return rects;
}
