// Draws everyone's track as it stands at a moment.

/** @import {GameHistory} from "../history.js" */
/** @import {BoardLayout} from "./layout.js" */
import { svg } from "../dom.js";
import { handDrawn, trackStroke } from "./strokes.js";

const FERRY_GAP = 5;

/**
 * The track of one build, shown from moment `laid` until a flood changes it at moment `washed`.
 * @typedef {{seat: number, sections: Map<string, string>, laid: number, washed: number, element: SVGElement}} Segment
 */

/** Each segment is a separate small path, because a browser redraws a whole path for each tile that it touches. */
export class TrackLayer {
  element = svg("g", { class: "track" });
  /** @type {Segment[]} */
  #segments = [];
  /** @type {Frame[]} The frames that the segments were made from. */
  #frames = [];

  /** @param {BoardLayout} layout */
  constructor(layout) {
    this.layout = layout;
  }

  /**
   * @param {GameHistory} history
   * @param {number} index
   */
  draw(history, index) {
    this.#sync(history);
    for (const { element, laid, washed } of this.#segments) {
      if (laid > index || washed <= index) element.remove();
      else if (!element.parentNode) this.element.append(element);
    }
  }

  /**
   * The path data of a seat's track, as it was last drawn.
   * @param {number} seat
   */
  lineOf(seat) {
    const shown = this.#segments.filter((segment) => segment.seat === seat && segment.element.parentNode);
    return shown.flatMap(({ sections }) => [...sections.values()]).join("");
  }

  /**
   * Drops the segments of frames that were undone, and adds those of new frames.
   * @param {GameHistory} history
   */
  #sync(history) {
    const changed = this.#frames.findIndex((frame, index) => frame !== history.moments[index]?.frame);
    if (changed >= 0) {
      this.#frames.length = changed;
      for (const segment of this.#segments) {
        if (segment.laid >= changed) segment.element.remove();
        if (segment.washed >= changed) segment.washed = Number.POSITIVE_INFINITY;
      }
      this.#segments = this.#segments.filter(({ laid }) => laid < changed);
    }
    for (const { frame } of history.moments.slice(this.#frames.length)) {
      for (const event of frame.events) this.#record(event, this.#frames.length);
      this.#frames.push(frame);
    }
  }

  /**
   * @param {GameEvent} event
   * @param {number} moment
   */
  #record(event, moment) {
    if (event.type === "built") {
      const { path } = event;
      const points = path.map((at) => this.layout.point(at));
      const sections = new Map(
        path.slice(1).map((to, from) => [edgeName(path[from], to), handDrawn(points[from], points[from + 1])]),
      );
      this.#lay(event.seat, sections, moment);
    } else if (event.type === "ferry_built") {
      const ferry = `ferry ${edgeName(...event.ends)}`;
      const shift = this.#segments.some(({ sections }) => sections.has(ferry)) ? FERRY_GAP : 0;
      const [[x1, y1], [x2, y2]] = event.ends.map((at) => this.layout.point(at));
      this.#lay(event.seat, new Map([[ferry, handDrawn([x1 + shift, y1 + shift], [x2 + shift, y2 + shift])]]), moment);
    } else if (event.type === "washed_out") {
      const bridges = new Set(event.edges.map((ends) => edgeName(...ends)));
      for (const segment of this.#segments.filter(({ washed }) => washed > moment)) {
        const left = new Map([...segment.sections].filter(([edge]) => !bridges.has(edge)));
        if (left.size === segment.sections.size) continue;
        segment.washed = moment;
        this.#lay(segment.seat, left, moment);
      }
    }
  }

  /**
   * @param {number} seat
   * @param {Map<string, string>} sections Path data, by edge.
   * @param {number} laid
   */
  #lay(seat, sections, laid) {
    const element = trackStroke(seat, [...sections.values()].join(""));
    this.#segments.push({ seat, sections, laid, washed: Number.POSITIVE_INFINITY, element });
  }
}

/**
 * @param {Milepost} a
 * @param {Milepost} b
 */
function edgeName(a, b) {
  return [String(a), String(b)].sort().join(" ");
}
