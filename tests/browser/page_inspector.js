// Locates controls and reads the page's state for random_walk.py.

{
  /** Return the widgets by control name. A widget's key also has a session id and a counter. */
  const getWidgets = () =>
    new Map(
      [
        ...document.querySelectorAll("[class*=st-key-], .lab-input, .lab-button, .lab-picker"),
      ].flatMap((node) => {
        const name =
          node.dataset.name ?? /st-key-(\S+)-[0-9a-f]{8}\d+(\s|$)/.exec(node.className)?.[1];
        return name && !name.startsWith("max-bytes") && name !== "file" ? [[name, node]] : [];
      }),
    );

  const getDisplayedValue = (node) => {
    const find = (selector) => node.querySelector(selector);
    if (node.matches("button")) return !node.disabled;
    if (node.matches(".lab-picker")) return find("span").textContent;
    if (find("select")) return find("select").selectedOptions[0].text;
    if (find("details")) return find("details").open;
    if (find("[data-testid=stDataFrame]")) return null;
    if (find("[type=checkbox]")) return find("[type=checkbox]").checked;
    return find("input") ? find("input").value : !find("button").disabled;
  };

  const scrollToCentre = async (node) => {
    while (document.getAnimations().some((animation) => animation.effect.target.matches("details")))
      await window.idleDetector.waitForFrames(1);
    node.scrollIntoView({ block: "center" });
    await window.idleDetector.waitForFrames(3); // a list that opened now would be closed by the scrolling
    // A long list ignores clicks until it has stopped scrolling.
    while (node.matches("[role=option]") && getComputedStyle(node).pointerEvents === "none")
      await window.idleDetector.waitForFrames(1);
    const { x, y, width, height } = node.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };

  const findByText = (root, selector, text) =>
    [root, ...root.querySelectorAll(selector)]
      .filter((node) => node.matches?.(selector))
      .find((node) => !text || [node.textContent, node.ariaLabel].includes(text));

  window.inspector = {
    locatePart: (name, selector, text) =>
      scrollToCentre(findByText(getWidgets().get(name), selector, text)),
    hasElement: (selector, text) => !!findByText(document, selector, text),
    locateElement: async (selector, text) => {
      await scrollToCentre(findByText(document, selector, text)); // a long list reuses its rows as it scrolls
      return scrollToCentre(findByText(document, selector, text));
    },
    getSnapshot: () => ({
      url: `./${location.pathname.slice(1)}${location.search}`,
      title: document.title,
      controls: Object.fromEntries(
        [...getWidgets()].map(([name, node]) => [name, getDisplayedValue(node)]),
      ),
      links: [...document.querySelectorAll("a[data-action]")]
        .map((a) => a.getAttribute("href"))
        .sort(),
      scene: document.querySelector(".lab-player").dataset.scene,
      verdict: document.querySelector(".lab-status strong")?.textContent.trim() ?? "",
      axis: document.querySelector(".lab-main .xtitle")?.dataset.unformatted ?? "",
    }),
  };
}
