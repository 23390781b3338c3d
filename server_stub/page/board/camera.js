// Pan and zoom. Both transform layers that are already drawn, and the map is redrawn once a zoom has settled.

const MAX_ZOOM = 3;
const SETTLE_MS = 120;
const PADDING = 8;

export class Camera {
  zoom = 1;
  #x = 0;
  #y = 0;
  #drawnZoom = 1;
  #width = 0;
  #height = 0;
  #showsAll = true;
  /** @type {number | undefined} */
  #settling;

  /**
   * @param {HTMLElement} viewport
   * @param {HTMLElement} stage
   * @param {Picture} picture
   * @param {(zoom: number) => void} redraw
   */
  constructor(viewport, stage, picture, redraw) {
    this.viewport = viewport;
    this.stage = stage;
    this.picture = picture;
    this.redraw = redraw;
    new ResizeObserver(() => this.measure()).observe(viewport);
  }

  measure() {
    const { clientWidth, clientHeight } = this.viewport;
    if (clientWidth === this.#width && clientHeight === this.#height) return;
    [this.#width, this.#height] = [clientWidth, clientHeight];
    if (this.#showsAll) this.showAll();
    else this.pan(0, 0);
  }

  showAll() {
    this.zoom = this.#zoomForAll();
    this.#x = (this.#width - this.picture.width * this.zoom) / 2;
    this.#y = (this.#height - this.picture.height * this.zoom) / 2;
    this.#showsAll = true;
    this.#settle();
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.#showsAll = false;
    // Keeps the middle of the viewport on the board.
    this.#x = clamp(this.#x + dx, this.#width / 2 - this.picture.width * this.zoom, this.#width / 2);
    this.#y = clamp(this.#y + dy, this.#height / 2 - this.picture.height * this.zoom, this.#height / 2);
    this.#place();
  }

  /**
   * @param {number} factor
   * @param {Point} fixed The point of the viewport that stays put.
   */
  zoomBy(factor, [x, y] = [this.#width / 2, this.#height / 2]) {
    const zoom = clamp(this.zoom * factor, this.#zoomForAll() * 0.9, MAX_ZOOM);
    const growth = zoom / this.zoom - 1;
    this.zoom = zoom;
    this.pan((this.#x - x) * growth, (this.#y - y) * growth);
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.#settle(), SETTLE_MS);
  }

  /**
   * Brings a point of the picture into view, if it is not.
   * @param {Point} point
   */
  reveal(point) {
    const [x, y] = this.toViewport(point);
    const isInside = x > PADDING && y > PADDING && x < this.#width - PADDING && y < this.#height - PADDING;
    if (!isInside) this.pan(this.#width / 2 - x, this.#height / 2 - y);
  }

  /**
   * @param {Point} point
   * @returns {Point}
   */
  toPicture([x, y]) {
    return [(x - this.#x) / this.zoom, (y - this.#y) / this.zoom];
  }

  /**
   * @param {Point} point
   * @returns {Point}
   */
  toViewport([x, y]) {
    return [x * this.zoom + this.#x, y * this.zoom + this.#y];
  }

  #zoomForAll() {
    const { width, height } = this.picture;
    const fit = Math.min((this.#width - 2 * PADDING) / width, (this.#height - 2 * PADDING) / height);
    return clamp(fit, 0.01, MAX_ZOOM * 0.8);
  }

  #settle() {
    this.#drawnZoom = this.zoom;
    this.stage.style.width = `${this.picture.width * this.zoom}px`;
    this.stage.style.height = `${this.picture.height * this.zoom}px`;
    this.redraw(this.zoom);
    this.#place();
  }

  #place() {
    const shift = `translate(${Math.round(this.#x)}px, ${Math.round(this.#y)}px)`;
    this.stage.style.transform = `${shift} scale(${this.zoom / this.#drawnZoom})`;
  }
}

/**
 * @param {number} value
 * @param {number} min
 * @param {number} max
 */
function clamp(value, min, max) {
  return Math.max(min, Math.min(value, max));
}
