// Converts between a board's mileposts and points of its picture, and finds its cities.

const ROW_HEIGHT = Math.sqrt(3) / 2;
/** @type {Record<string, string | undefined>} */
const TERRAIN = { ".": "clear", "^": "mountain", A: "alpine" };

/**
 * @param {Milepost | null} a
 * @param {Milepost | null} b
 */
export function isSame(a, b) {
  return String(a) === String(b);
}

export class BoardLayout {
  /** @type {Map<string, City>} */
  #cityAt = new Map();

  /** @param {Setting} setting */
  constructor(setting) {
    this.setting = setting;
    this.step = setting.picture.step;
    for (const [index, city] of setting.cities.entries()) {
      for (const at of setting.city_mileposts[index]) this.#cityAt.set(String(at), city);
    }
  }

  /**
   * @param {Milepost} at
   * @returns {Point}
   */
  point([column, row]) {
    const { margin } = this.setting.picture;
    return [margin + this.step * (column + (row % 2) / 2), margin + this.step * row * ROW_HEIGHT];
  }

  /** @param {Milepost[]} path */
  line(path) {
    return path.map((at, index) => `${index ? "L" : "M"}${this.point(at).map((axis) => axis.toFixed(1))}`).join("");
  }

  /**
   * The milepost under a point of the picture, if there is one.
   * @param {Point} point
   */
  milepostAt(point) {
    const { margin } = this.setting.picture;
    const above = Math.floor((point[1] - margin) / this.step / ROW_HEIGHT);
    const near = [above, above + 1].map(
      (row) => /** @type {Milepost} */ ([Math.round((point[0] - margin) / this.step - (row & 1) / 2) || 0, row]),
    );
    const onBoard = near.filter((at) => this.terrainAt(at));
    return this.#nearest(onBoard, point, this.step * 0.8);
  }

  /**
   * The centre of the nearest city, if it is within `reach`.
   * @param {Point} point
   * @param {number} reach
   */
  cityNear(point, reach) {
    const centres = this.setting.cities.map((city) => city.at);
    return this.#nearest(centres, point, reach);
  }

  /** @param {Milepost} at */
  terrainAt([column, row]) {
    return TERRAIN[this.setting.terrain[row]?.[column]];
  }

  /** @param {Milepost | null} at */
  cityAt(at) {
    return this.#cityAt.get(String(at));
  }

  /** @param {string} name */
  cityNamed(name) {
    return this.setting.cities.find((city) => city.name === name);
  }

  /** @param {string} good */
  sourcesOf(good) {
    return this.setting.cities.filter((city) => city.goods?.includes(good));
  }

  /** @param {Milepost} at */
  nameOf(at) {
    return this.cityAt(at)?.name ?? `[${at.join(", ")}]`;
  }

  /**
   * @param {Milepost[]} mileposts
   * @param {Point} point
   * @param {number} reach
   */
  #nearest(mileposts, [x, y], reach) {
    let [nearest, min] = [/** @type {Milepost | null} */ (null), reach];
    for (const at of mileposts) {
      const [atX, atY] = this.point(at);
      const distance = Math.hypot(atX - x, atY - y);
      if (distance < min) [nearest, min] = [at, distance];
    }
    return nearest;
  }
}
