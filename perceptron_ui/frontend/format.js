// Number formatting. A test checks `formatNumber` against its counterpart in Python.

const GROUPED_FORMAT = new Intl.NumberFormat("en-US", { maximumFractionDigits: 20 });

/** Whether `value` has at most 7 significant digits, apart from floating-point error. */
export function isShortDecimal(value) {
  return Math.abs(Number(value.toPrecision(7)) - value) <= 1e-11 * Math.abs(value);
}

const getExponent = (value) => Math.floor(Math.log10(Math.abs(value)));

/** Format a short decimal in full, and any other `value` to `digits` significant digits. */
export function formatNumber(value, digits = 4) {
  if (!Number.isFinite(value)) return value < 0 ? "< −1e308" : "> 1e308";
  const integerDigits = Math.abs(value) < 1e9 ? getExponent(value) + 1 : 0;
  const precision = isShortDecimal(value) ? 7 : Math.max(digits, integerDigits);
  const rounded = Math.abs(value).toExponential(precision - 1);
  const [mantissa, exponent] = rounded.split("e").map(Number);
  const scientific = `${mantissa}e${exponent}`;
  const text = exponent > -7 && exponent < 9 ? GROUPED_FORMAT.format(scientific) : scientific;
  return ((value < 0 ? "-" : "") + text).replaceAll("-", "−");
}

/** Format `value` to exactly `digits` significant digits, so that its width barely changes. */
export function formatFixedWidth(value, digits) {
  if (!value || !Number.isFinite(value)) return formatNumber(value);
  const magnitude = Math.abs(Number(value.toPrecision(digits)));
  const isPlain = magnitude >= 10 ** -Math.max(3, digits) && magnitude < 10 ** digits;
  const text = isPlain ? value.toPrecision(digits) : value.toExponential(digits - 1);
  return text.replace("+", "").replaceAll("-", "−");
}

/** Like `formatNumber`, with parentheses around a negative `value`. */
export function formatOperand(value, digits) {
  return value < 0 ? `(${formatNumber(value, digits)})` : formatNumber(value, digits);
}

/** Substitute `values`: {z} as a number, {(z)} as an operand, and {=z} preceded by = or ≈. */
export function formatTemplate(template, values, { isRounded = false, digits = {} } = {}) {
  return template.replace(/\{([(=]?)(\w+)\)?\}/g, (_, modifier, name) => {
    const value = values[name];
    if (typeof value === "string") return value;
    const text = (modifier === "(" ? formatOperand : formatNumber)(value, digits[name]);
    const relation = isRounded || !isShortDecimal(value) ? "≈" : "=";
    return modifier === "=" ? `${relation}\u00a0${text}` : text;
  });
}

/** Return `prefix`, then the sum of the weights from `startIndex` on, each with its suffix. */
export function formatEquation([prefix, ...suffixes], weights, startIndex, digits) {
  const terms = weights.slice(startIndex).map((weight, index) => {
    const term =
      formatNumber(index ? Math.abs(weight) : weight, digits) + suffixes[index + startIndex];
    return index ? ` ${weight < 0 ? "−" : "+"} ${term}` : term;
  });
  return prefix + terms.join("");
}

/** Return the significant digits (4 to 12) that `value` needs to show three digits of `delta`. */
export function getRequiredDigits(value, delta) {
  if (!value || !delta) return 4;
  return Math.min(12, Math.max(4, getExponent(value) - getExponent(delta) + 3));
}
