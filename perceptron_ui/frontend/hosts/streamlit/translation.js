// Translates Streamlit's menu and table toolbars, which exist only in English.

const CONTAINER_SELECTOR =
  "[data-testid=stMainMenuPopover], [data-testid=stMainMenuButton], [data-testid=stSkipToContent], [data-testid=stElementToolbar], [data-testid=stTooltipContent], [data-testid^=stDataFrameColumn], .gdg-search-bar";

let translations = new Map();

function translateContainers() {
  for (const container of document.querySelectorAll(CONTAINER_SELECTOR)) {
    for (const node of [container, ...container.querySelectorAll("*")]) {
      const label = translations.get(node.getAttribute("aria-label"));
      if (label) node.setAttribute("aria-label", label);
      for (const child of node.childNodes)
        if (translations.has(child.data)) child.data = translations.get(child.data);
    }
  }
}

const observer = new MutationObserver((mutations) => {
  if (mutations.some(({ target }) => !target.closest(".lab-player"))) translateContainers();
});

/** `pairs` holds each English phrase with its translation. */
export function translateStreamlit(pairs) {
  // Restore the English first, in case the language has changed.
  translations = new Map([...translations].map(([english, translated]) => [translated, english]));
  translateContainers();
  translations = new Map(pairs);
  translateContainers();
  if (translations.size) observer.observe(document.body, { childList: true, subtree: true });
  else observer.disconnect();
}
