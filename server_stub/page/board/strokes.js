// Draws track as crayon strokes. Each seat has a colour and a pattern in board.css, and either one identifies it.

import { svg } from "../dom.js";

const GRAIN_SIDE = 17;
const GRAIN_SPECKS = 80;

/**
 * @param {number} seat
 * @param {string} line Path data.
 */
export function trackStroke(seat, line) {
  const layers = ["stroke", "grain", "pattern"].map((layer) => svg("path", { class: layer, d: line }));
  return svg("g", { class: `crayon seat-${seat}` }, ...layers);
}

/** An SVG pattern of paper specks, which makes a stroke look like crayon. */
export function grain() {
  const scatter = (/** @type {number} */ count) => Math.abs(1000 * Math.sin(count)) % GRAIN_SIDE;
  const specks = Array.from(
    { length: GRAIN_SPECKS },
    (_, count) => `M${(count * 7.3) % GRAIN_SIDE} ${scatter(count)}l0.7 -0.4`,
  );
  const tile = { id: "grain", width: GRAIN_SIDE, height: GRAIN_SIDE, patternUnits: "userSpaceOnUse" };
  return svg("pattern", tile, svg("path", { d: specks.join("") }));
}

/**
 * A sample of a seat's track, to stand beside its name.
 * @param {number} seat
 */
export function swatch(seat) {
  return svg("svg", { class: "swatch", viewBox: "-3 -5 30 10", "aria-hidden": true }, trackStroke(seat, "M0 0H24"));
}

/**
 * Path data for a section, slightly bent as if drawn by hand. The bend depends only on the position.
 * @param {Point} from
 * @param {Point} to
 */
export function handDrawn([x1, y1], [x2, y2]) {
  const [x, y] = [(x1 + x2) / 2, (y1 + y2) / 2];
  const bend = [x + 2.2 * Math.sin(x * 12.9 + y * 78.2), y + 2.2 * Math.sin(x * 39.3 + y * 11.1)];
  return `M${x1} ${y1.toFixed(1)}Q${bend.map((axis) => axis.toFixed(1))} ${x2} ${y2.toFixed(1)}`;
}
