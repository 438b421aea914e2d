// An init script. `getCanvasLog(selector)` returns what a canvas shows, in CSS pixels.
{
  const logs = new WeakMap();
  const prototype = CanvasRenderingContext2D.prototype;
  const getLog = ({ canvas }) => {
    if (!logs.has(canvas)) logs.set(canvas, { texts: [], lines: [], path: [] });
    return logs.get(canvas);
  };
  const observeMethod = (method, record) => {
    const original = prototype[method];
    prototype[method] = function (...values) {
      record(getLog(this), this, ...values);
      return original.apply(this, values);
    };
  };

  observeMethod("clearRect", (_, context) => logs.delete(context.canvas));
  observeMethod("beginPath", (log) => log.path.splice(0));
  observeMethod("lineTo", (log, _, x, y) => log.path.push([x, y]));
  observeMethod("stroke", (log, context) => {
    const { lineWidth: width, strokeStyle: colour } = context;
    if (log.path.length === 2) log.lines.push({ ends: [...log.path], width, colour });
  });
  observeMethod("fillText", (log, context, text, x, y) => {
    const centre = [x + context.measureText(text).width / 2, y];
    log.texts.push({ text, centre, colour: context.fillStyle });
  });

  window.getCanvasLog = (selector) => getLog({ canvas: document.querySelector(selector) });
}
