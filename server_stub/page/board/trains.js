// The trains, which run along their paths from one moment to the next.

/** @import {Moment} from "../history.js" */
/** @import {BoardLayout} from "./layout.js" */
import { svg } from "../dom.js";
import { isSame } from "./layout.js";

const BODY = "M-15 -12h13v3h-1.5v4h9v-4l-1-3h7l-1 3v4h1q3 0 3 3.5v3l3 5h-31v-15.5h-1.5z";
const WHEELS = [-8.5, 0, 8];
const QUEUE_GAP = 9;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class TrainLayer {
  /** @param {BoardLayout} layout */
  constructor(layout) {
    this.layout = layout;
    this.trains = layout.setting.seats.map((_, seat) => locomotive(seat));
    this.element = svg("g", {}, ...this.trains);
  }

  /**
   * @param {Moment[]} moments From the moment shown before to the moment shown now.
   * @param {number} milliseconds
   */
  draw(moments, milliseconds) {
    const { players, turn } = moments[moments.length - 1].position;
    for (const [seat, { at, came_from: behind }] of players.entries()) {
      const train = this.trains[seat];
      for (const animation of train.getAnimations()) animation.cancel();
      train.style.display = at ? "" : "none";
      if (!at) continue;
      const [x, y] = this.layout.point(at);
      const shift = QUEUE_GAP * players.slice(0, seat).filter((other) => isSame(other.at, at)).length;
      const transform = `translate(${x + shift}px, ${y + shift}px)`;
      train.style.transform = transform;
      train.classList.toggle("westbound", behind !== null && this.layout.point(behind)[0] > x);
      train.classList.toggle("on-turn", seat === turn.seat);
      const passed = pathOf(seat, moments).slice(0, -1);
      if (milliseconds && passed.length && !reducedMotion.matches) {
        const points = passed.map((milepost) => this.layout.point(milepost));
        const keyframes = points.map(([left, top]) => ({ transform: `translate(${left}px, ${top}px)` }));
        train.animate([...keyframes, { transform }], { duration: milliseconds, easing: "ease-in-out" });
      }
    }
  }
}

/**
 * @param {number} seat
 * @param {Moment[]} moments
 */
function pathOf(seat, [first, ...rest]) {
  const start = first.position.players[seat].at;
  const steps = rest
    .filter(({ frame }) => frame.seat === seat)
    .flatMap(
      ({ frame }) => frame.path?.slice(1) ?? frame.events.flatMap((each) => (each.type === "crossed" ? [each.to] : [])),
    );
  return start ? [start, ...steps] : [];
}

/** @param {number} seat */
function locomotive(seat) {
  const wheels = WHEELS.map((cx) => svg("circle", { cx, cy: 7, r: 3.6 }));
  const body = [svg("path", { class: "rim", d: BODY }), svg("path", { d: BODY })];
  const engine = svg("g", { class: "engine" }, ...body, ...wheels);
  const number = svg("text", { y: 3.5 }, `${seat + 1}`);
  return svg("g", { class: `train seat-${seat}` }, svg("g", { class: "sized" }, engine, number));
}
