// What is pencilled on the map for a while: rings, tags, routes and plans.

/** @import {Atlas} from "./atlas.js" */
import { svg } from "../dom.js";

const LIGHT_RADIUS = 18;

/**
 * A ring round a milepost.
 * @param {Atlas} atlas
 * @param {Milepost} at
 * @param {string} kind
 * @param {number} radius
 */
export function ring(atlas, at, kind, radius = 9) {
  return pinned(atlas, at, `ring ${kind}`, svg("circle", { r: radius }));
}

/**
 * @param {Atlas} atlas
 * @param {Milepost} at
 * @param {string} kind
 * @param {string} caption
 */
export function tag(atlas, at, kind, caption) {
  return pinned(atlas, at, `tag ${kind}`, svg("text", { y: -22 }, caption));
}

/**
 * @param {Atlas} atlas
 * @param {Milepost[]} path
 * @param {string} kind
 */
export function route(atlas, path, kind) {
  return svg("path", { class: `route ${kind}`, d: atlas.line(path) });
}

/**
 * @param {Atlas} atlas
 * @param {Milepost[]} mileposts
 */
export function dots(atlas, mileposts) {
  return svg("path", { class: "reach", d: mileposts.map((at) => `M${atlas.point(at)}h0.1`).join("") });
}

/**
 * The sources of a demand's good and its destination, joined by arcs.
 * @param {Atlas} atlas
 * @param {Demand} demand
 */
export function demandLights(atlas, { good, city, payout }) {
  const destination = atlas.cityNamed(city);
  if (!destination) return { lights: [], captions: [] };
  const sources = atlas.sourcesOf(good);
  const [x, y] = atlas.point(destination.at);
  const arcs = sources.map((source) => {
    const [fromX, fromY] = atlas.point(source.at);
    const bend = [(fromX + x) / 2 + (y - fromY) / 8, (fromY + y) / 2 - (x - fromX) / 8];
    return svg("path", { class: "arc", d: `M${fromX} ${fromY}Q${bend} ${x} ${y}` });
  });
  const rings = sources.map((source) => ring(atlas, source.at, "source", LIGHT_RADIUS));
  const tags = sources.map((source) => tag(atlas, source.at, "source", good));
  return {
    lights: [...arcs, ...rings, ring(atlas, destination.at, "destination", LIGHT_RADIUS)],
    captions: [...tags, tag(atlas, destination.at, "destination", `pays ${payout}`)],
  };
}

/**
 * The way that a plan's train is to go, and the track that it has yet to build.
 * @param {Atlas} atlas
 * @param {Reasons} reasons
 */
export function planMarks(atlas, { route: way = [], track = [] }) {
  const end = way.at(-1);
  const runs = track.map((run) => route(atlas, run, "to-build"));
  return [route(atlas, way, "planned"), ...runs, end && ring(atlas, end, "pin")];
}

/**
 * Where some actions run and build.
 * @param {Atlas} atlas
 * @param {Action[]} actions
 * @param {string} kind
 */
export function actionMarks(atlas, actions, kind) {
  return actions.map((action) => {
    if (action.type === "move" || action.type === "build") return route(atlas, action.path, `${action.type} ${kind}`);
    if (action.type === "build_ferry") return route(atlas, [action.start, action.end], `build ${kind}`);
    if (action.type === "place") return ring(atlas, action.at, `pin ${kind}`);
    return action.type === "cross" && ring(atlas, action.to, `pin ${kind}`);
  });
}

/**
 * It keeps a legible size at any zoom.
 * @param {Atlas} atlas
 * @param {Milepost} at
 * @param {string} classes
 * @param {SVGElement} shape
 */
function pinned(atlas, at, classes, shape) {
  const sized = svg("g", { class: "sized" }, shape);
  return svg("g", { class: classes, transform: `translate(${atlas.point(at)})` }, sized);
}
