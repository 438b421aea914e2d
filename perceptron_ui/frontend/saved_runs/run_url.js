// A saved run's URL is relative to any page, so that it opens in either host, under any base path.

const DISPLAY_PARAMS = ["lang", "present", "pin"]; // these belong to the tab, not to a run

/** Return the URL to store for the run of `page` with the URLSearchParams `params`. */
export function buildRunUrl(page, params) {
  const entries = [...params].filter(([name]) => !DISPLAY_PARAMS.includes(name));
  return `./${page}?${new URLSearchParams(entries)}`;
}

export const parseParams = (url) => new URLSearchParams(url.split("?")[1]);

/** Return `[page, query]`, as an action takes them. An empty page is the first. */
export function splitRunUrl(url) {
  return [url.split("?")[0].slice(2), Object.fromEntries(parseParams(url))];
}

/** Return the query parameters of the player's `options` that carry over to another run. */
export function getDisplayQuery(options) {
  const entries = [...parseParams(options.url)];
  return Object.fromEntries(entries.filter(([name]) => DISPLAY_PARAMS.includes(name)));
}
