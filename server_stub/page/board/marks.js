// Makes the temporary marks on the map: rings, tags, routes and plans.

/** @import {BoardLayout} from "./layout.js" */
import { svg } from "../dom.js";

const HIGHLIGHT_RADIUS = 18;

export class Marks {
  /** @param {BoardLayout} layout */
  constructor(layout) {
    this.layout = layout;
  }

  /**
   * @param {Milepost} at
   * @param {string} kind
   */
  ring(at, kind, radius = 9) {
    return this.#pinned(at, `ring ${kind}`, svg("circle", { r: radius }));
  }

  /**
   * @param {Milepost} at
   * @param {string} kind
   * @param {string} caption
   */
  tag(at, kind, caption) {
    return this.#pinned(at, `tag ${kind}`, svg("text", { y: -22 }, caption));
  }

  /**
   * @param {Milepost[]} path
   * @param {string} kind
   */
  route(path, kind) {
    return svg("path", { class: `route ${kind}`, d: this.layout.line(path) });
  }

  /** @param {Milepost[]} mileposts */
  dots(mileposts) {
    return svg("path", { class: "reach", d: mileposts.map((at) => `M${this.layout.point(at)}h0.1`).join("") });
  }

  /** @param {Demand} demand Its good's sources and its destination are ringed, and joined by arcs. */
  demand({ good, city, payout }) {
    const to = this.layout.cityNamed(city)?.at;
    if (!to) return { highlights: [], captions: [] };
    const sources = this.layout.sourcesOf(good).map(({ at }) => at);
    const [x, y] = this.layout.point(to);
    const arcs = sources.map((at) => {
      const [fromX, fromY] = this.layout.point(at);
      const bend = [(fromX + x) / 2 + (y - fromY) / 8, (fromY + y) / 2 - (x - fromX) / 8];
      return svg("path", { class: "arc", d: `M${fromX} ${fromY}Q${bend} ${x} ${y}` });
    });
    const rings = sources.map((at) => this.ring(at, "source", HIGHLIGHT_RADIUS));
    return {
      highlights: [...arcs, ...rings, this.ring(to, "destination", HIGHLIGHT_RADIUS)],
      captions: [...sources.map((at) => this.tag(at, "source", good)), this.tag(to, "destination", `pays ${payout}`)],
    };
  }

  /** @param {Reasons} reasons The train's planned route, and the track that is still to be built. */
  plan({ route = [], track = [] }) {
    const end = route.at(-1);
    const builds = track.map((path) => this.route(path, "to-build"));
    return [this.route(route, "planned"), ...builds, end && this.ring(end, "pin")];
  }

  /**
   * @param {Action[]} actions
   * @param {string} kind
   */
  actions(actions, kind) {
    return actions.map((action) => {
      if (action.type === "move" || action.type === "build") return this.route(action.path, `${action.type} ${kind}`);
      if (action.type === "build_ferry") return this.route([action.start, action.end], `build ${kind}`);
      if (action.type === "place") return this.ring(action.at, `pin ${kind}`);
      return action.type === "cross" && this.ring(action.to, `pin ${kind}`);
    });
  }

  /**
   * A shape at a milepost, which keeps a legible size at any zoom.
   * @param {Milepost} at
   * @param {string} classes
   * @param {SVGElement} shape
   */
  #pinned(at, classes, shape) {
    const sized = svg("g", { class: "sized" }, shape);
    return svg("g", { class: classes, transform: `translate(${this.layout.point(at)})` }, sized);
  }
}
