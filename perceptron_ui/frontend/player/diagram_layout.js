// The positions of a network diagram's nodes and connections. Column 0 holds the inputs.
// A unit's id is `[layer, unit]`, and a connection's `[layer, unit, input]`. A bias has input -1.

export const MAX_COLUMN_NODES = 8;

export class DiagramLayout {
  /** With `showsValues`, the nodes are boxes for numbers, and each layer's bias has a node. */
  constructor(scene, [width, height], { topMargin, fontSize, showsValues }) {
    const sizes = scene.networks[0].sizes.map((size) => Math.min(size, MAX_COLUMN_NODES));
    const hasBiasNodes = showsValues && scene.has_bias;
    const rowCounts = sizes.map(
      (size, column) => size + (hasBiasNodes && column < sizes.length - 1),
    );
    const bottomMargin = scene.arrays.gradient_norms ? 1.4 * fontSize + 8 : 0;
    const contentHeight = height - topMargin - bottomMargin - 4;
    const [rowHeight, columnWidth] = [contentHeight / Math.max(...rowCounts), width / sizes.length];
    Object.assign(this, { sizes, hasBiasNodes, showsValues, fontSize, size: [width, height] });
    if (showsValues) this.fitValueBoxes(columnWidth, rowHeight);
    else
      this.nodeSize = Array(2).fill(Math.min(0.82 * rowHeight, 0.45 * columnWidth, 5.5 * fontSize));

    const [nodeWidth, nodeHeight] = this.nodeSize;
    const left = nodeWidth / 2 + (showsValues ? 4 : 2 * fontSize); // for the inputs' names
    const columnSpacing = (width - left - nodeWidth / 2 - 8) / (sizes.length - 1);
    this.centres = rowCounts.map((rowCount, column) => {
      const maxSpacing = (contentHeight - nodeHeight) / Math.max(1, rowCount - 1);
      const spacing = Math.min(maxSpacing, showsValues ? contentHeight / 2 : 2.2 * nodeHeight);
      const top = topMargin + 2 + (contentHeight - spacing * (rowCount - 1)) / 2;
      const x = left + columnSpacing * column;
      return Array.from({ length: rowCount }, (_, row) => [x, top + spacing * row]);
    });
    this.unitIds = sizes
      .slice(1)
      .flatMap((length, layer) => Array.from({ length }, (_, unit) => [layer, unit]));
    this.connections = this.unitIds.flatMap(([layer, unit]) =>
      this.centres[layer].map(([x, y], row) => {
        const [endX, endY] = this.centres[layer + 1][unit];
        const ends = [
          [x + nodeWidth / 2, y],
          [endX - nodeWidth / 2, endY],
        ];
        return { id: [layer, unit, row < sizes[layer] ? row : -1], ends };
      }),
    );
  }

  /** A box has three lines if they fit, and otherwise one. Its text grows with the diagram. */
  fitValueBoxes(columnWidth, rowHeight) {
    const maxFontSize = Math.min(1.5 * this.fontSize, columnWidth / 16, rowHeight / 4.4);
    this.hasTallNodes = rowHeight >= 4.1 * this.fontSize;
    const [emWidth, emHeight] = this.hasTallNodes ? [5.8, 3.8] : [7, 1.5];
    const fittingSize = Math.min((0.6 * columnWidth) / emWidth, (rowHeight - 2) / emHeight);
    this.fontSize = Math.max(1, maxFontSize, Math.min(this.fontSize, fittingSize));
    this.nodeSize = [emWidth * this.fontSize, emHeight * this.fontSize];
  }

  /** Return a node's rectangle as `[left, top, width, height]`. */
  getRect(column, row) {
    const [[x, y], [width, height]] = [this.centres[column][row], this.nodeSize];
    return [x - width / 2, y - height / 2, width, height];
  }

  /** Return the id of the connection at the pixel `[x, y]`, if any. */
  findConnection([x, y]) {
    const getGap = ({ ends: [[x0, y0], [x1, y1]] }) => {
      const t = (x - x0) / (x1 - x0);
      const fraction = this.showsValues ? t : t * t * (3 - 2 * t); // the curve of `addConnection`
      return t < 0 || t > 1 ? Infinity : Math.abs(y0 + (y1 - y0) * fraction - y);
    };
    const nearest = this.connections.reduce((a, b) => (getGap(b) < getGap(a) ? b : a));
    return getGap(nearest) < 8 ? nearest.id : undefined;
  }

  /** Add a connection to the path of `context`. It is straight where it can carry a label. */
  addConnection(context, [[x0, y0], [x1, y1]]) {
    const third = (x1 - x0) / 3;
    context.lineTo(x0, y0);
    if (this.showsValues) context.lineTo(x1, y1);
    else context.bezierCurveTo(x0 + third, y0, x1 - third, y1, x1, y1);
  }
}
