// The map: its layers, its controls, and the milepost that the user points at.

import { button, html, isKeyTaken, patch, svg } from "../dom.js";
import { Camera } from "./camera.js";
import { onGestures } from "./gestures.js";
import { BoardLayout, isSame } from "./layout.js";
import { Marks } from "./marks.js";
import { labelsOf, legendOf, parseSvg } from "./picture.js";
import { grain } from "./strokes.js";
import { TrackLayer } from "./track.js";
import { TrainLayer } from "./trains.js";

const ZOOM_STEP = 1.5;
const SNAP_PIXELS = 20;
const PAN_PIXELS = 80;
const GRAIN_ZOOM = 0.8;
const TIP_OFFSET = 22;
const LAYERS = /** @type {const} */ (["areas", "plan", "reach", "offer", "demand", "captions", "news", "cursor"]);
/** @type {Record<string, Point | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Receives the map's clicks. `city` is the centre of a city near the pointer, and `home` is where the cursor starts.
 * @typedef {{hover(at: Milepost | null, city: Milepost | null): void, pick(at: Milepost, city: Milepost | null): void,
 *   home(): Milepost}} PickHandler
 */

export class BoardMap {
  /** @type {PickHandler | null} */
  picker = null;
  /** @type {Milepost | null} */
  #pointed = null;
  #tip = html("div", { class: "tip", role: "status" });
  #layers = Object.fromEntries(LAYERS.map((name) => [name, svg("g")]));

  /** @param {Setting} setting */
  constructor(setting) {
    const { picture } = setting;
    this.layout = new BoardLayout(setting);
    this.marks = new Marks(this.layout);
    this.track = new TrackLayer(this.layout);
    this.trains = new TrainLayer(this.layout);
    const { areas, plan, reach, offer, demand, captions, news, cursor } = this.#layers;
    const viewBox = `0 0 ${picture.width} ${picture.height}`;
    const ground = svg("svg", { viewBox, class: "ground" }, parseSvg(picture.ground));
    const towns = parseSvg(picture.towns);
    const rails = svg("svg", { viewBox }, grain(), areas, plan, this.track.element, reach, towns, demand);
    const labels = svg("svg", { viewBox });
    const pieces = svg("svg", { viewBox }, this.trains.element, offer, captions, news, cursor);
    const stage = html("div", { class: "stage", "aria-hidden": true }, ground, rails, labels, pieces);
    const label = `Map of ${setting.board}. Plus and minus zoom, and Shift with the arrow keys pans.`;
    this.viewport = html("div", { class: "viewport", tabindex: 0, role: "application", "aria-label": label }, stage);

    const labelsFor = labelsOf(picture);
    this.camera = new Camera(this.viewport, stage, picture, (zoom) => {
      patch(this.#tip);
      rails.classList.toggle("near", zoom >= GRAIN_ZOOM);
      for (const { style } of [rails, pieces]) {
        style.setProperty("--size", String(Math.max(0.9 / zoom, 0.6)));
        style.setProperty("--weight", String(Math.max(1, Math.sqrt(0.9 / zoom))));
      }
      if (labels.firstChild !== labelsFor(zoom)) labels.replaceChildren(labelsFor(zoom));
    });
    onGestures(this.camera, { hover: (point) => this.#hover(point), tap: (point) => this.#tap(point) });
    this.viewport.addEventListener("keydown", (event) => this.#moveCursor(event));
    document.addEventListener("keydown", (event) => this.#onViewKey(event));
    this.element = html("div", { class: "map" }, this.viewport, this.#controls(), legendOf(picture), this.#tip);
  }

  /**
   * Replaces the marks of one layer.
   * @param {(typeof LAYERS)[number]} layer
   * @param {...Child} marks
   */
  mark(layer, ...marks) {
    patch(this.#layers[layer], ...marks);
  }

  /** @param {Milepost | null | undefined} at */
  reveal(at) {
    if (at) this.camera.reveal(this.layout.point(at));
  }

  #controls() {
    return html(
      "div",
      { class: "zoom" },
      button("+", () => this.camera.zoomBy(ZOOM_STEP), { "aria-label": "Zoom in", title: "Zoom in (+)" }),
      button("−", () => this.camera.zoomBy(1 / ZOOM_STEP), { "aria-label": "Zoom out", title: "Zoom out (−)" }),
      button("All", () => this.camera.showAll(), { "aria-label": "Show all the board", title: "Whole board (0)" }),
    );
  }

  /**
   * @param {Point} point
   * @returns {[Milepost | null, Milepost | null]}
   */
  #under(point) {
    const inPicture = this.camera.toPicture(point);
    const city = this.layout.cityNear(inPicture, SNAP_PIXELS / this.camera.zoom);
    return [this.layout.milepostAt(inPicture) ?? city, city];
  }

  /** @param {Point | null} point */
  #hover(point) {
    const [at, city] = point ? this.#under(point) : [null, null];
    if (!isSame(at, this.#pointed)) this.#pointAt(at, city);
  }

  /** @param {Point} point */
  #tap(point) {
    const [at, city] = this.#under(point);
    this.#describe(at);
    if (at) this.picker?.pick(at, city);
  }

  /**
   * @param {Milepost | null} at
   * @param {Milepost | null} city
   */
  #pointAt(at, city) {
    this.#describe(at);
    this.picker?.hover(at, city);
  }

  /** @param {Milepost | null} at */
  #describe(at) {
    this.#pointed = at;
    this.mark("cursor", at && this.picker && this.marks.ring(at, "cursor"));
    const city = this.layout.cityAt(at);
    const what = city ? `${city.size} city · ${city.goods?.join(", ") || "no goods"}` : at && this.layout.terrainAt(at);
    patch(this.#tip, at && html("b", {}, this.layout.nameOf(at)), at && ` ${what}`);
    if (!at) return;
    const [x, y] = this.camera.toViewport(this.layout.point(at));
    const toTheLeft = x > this.viewport.clientWidth / 2;
    this.#tip.style.transform = `translate(${x}px, ${y + TIP_OFFSET}px) translateX(${toTheLeft ? "-100%" : 0})`;
    this.#tip.className = city ? "tip" : "tip slight";
  }

  /** @param {KeyboardEvent} event */
  #moveCursor(event) {
    if (!this.picker || event.shiftKey || isKeyTaken(event)) return;
    const arrow = ARROWS[event.key];
    if (arrow) {
      const from = this.#pointed;
      const to = from ? /** @type {Milepost} */ ([from[0] + arrow[0], from[1] + arrow[1]]) : this.picker.home();
      if (this.layout.terrainAt(to)) this.#pointAt(to, null);
      this.reveal(this.#pointed);
    } else if ((event.key === "Enter" || event.key === " ") && this.#pointed) this.picker.pick(this.#pointed, null);
    else return;
    event.preventDefault();
  }

  /** @param {KeyboardEvent} event */
  #onViewKey(event) {
    if (isKeyTaken(event)) return;
    const arrow = event.shiftKey && ARROWS[event.key];
    if (arrow) this.camera.pan(-arrow[0] * PAN_PIXELS, -arrow[1] * PAN_PIXELS);
    else if (event.key === "+" || event.key === "=") this.camera.zoomBy(ZOOM_STEP);
    else if (event.key === "-") this.camera.zoomBy(1 / ZOOM_STEP);
    else if (event.key === "0") this.camera.showAll();
    else return;
    event.preventDefault();
  }
}
