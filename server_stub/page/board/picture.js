// The server's SVG picture of a board. It is the only markup that the page parses.

import { html, SVG, svg } from "../dom.js";

const policy = window.trustedTypes?.createPolicy("picture", { createHTML: (text) => text });

/** @param {string} markup */
export function parseSvg(markup) {
  const text = `<g xmlns="${SVG}">${markup}</g>`;
  return document.adoptNode(
    new DOMParser().parseFromString(policy?.createHTML(text) ?? text, "image/svg+xml").documentElement,
  );
}

/**
 * Returns a function from a zoom to its labels. Each set is parsed when it is first needed.
 * @param {Picture} picture
 */
export function labelsOf(picture) {
  /** @type {Map<number, Element>} */
  const parsed = new Map();
  return (/** @type {number} */ zoom) => {
    const index = picture.letterings.findIndex((lettering) => zoom >= lettering.least_zoom);
    const labels = parsed.get(index) ?? parseSvg(picture.letterings[index].markup);
    parsed.set(index, labels);
    return labels;
  };
}

/** @param {Picture} picture */
export function legendOf(picture) {
  const entries = Object.entries(picture.legend).map(([caption, symbol]) =>
    html("li", {}, svg("svg", { viewBox: "-17 -10 34 20", "aria-hidden": true }, parseSvg(symbol)), caption),
  );
  return html("details", { class: "legend" }, html("summary", {}, "Prices"), html("ul", {}, ...entries));
}
