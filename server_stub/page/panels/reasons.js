// A bot's reasons: its task tree, the options that it scored, and its plan on the map.

/** @import {BoardMap} from "../board/map.js" */
/** @import {GameHistory} from "../history.js" */
/** @import {Playback} from "../playback.js" */
import { html, patch } from "../dom.js";
import { sentence } from "../format.js";

/** @param {[number, string][]} weighed */
export function optionList(weighed) {
  const [best] = weighed[0];
  const options = weighed.map(([score, text], rank) => {
    const gap = score - best;
    const verdict = rank ? `${gap > 0 ? "+" : "−"}${Math.abs(gap).toFixed(1)}` : "chosen";
    const figures = html("span", { class: "score" }, html("b", {}, score.toFixed(1)), html("small", {}, verdict));
    return html("li", {}, figures, html("span", {}, sentence(text)));
  });
  return html("ol", { class: "weighed" }, ...options);
}

/**
 * Turns indented lines into nested lists.
 * @param {string} text
 */
export function taskTree(text) {
  const root = html("ul", { class: "tree" });
  const open = [{ indent: -1, list: root }];
  for (const line of text.split("\n").filter((each) => each.trim())) {
    const indent = line.search(/\S/);
    while (open[open.length - 1].indent >= indent) open.pop();
    const list = html("ul");
    const words = html("span", { class: /^\s*(?!end_turn)[a-z]+(_[a-z]+)+$/.test(line) && "task" }, line.trim());
    open[open.length - 1].list.append(html("li", {}, words, list));
    open.push({ indent, list });
  }
  return root;
}

export function planLegend() {
  const entry = (/** @type {string} */ kind, /** @type {string} */ text) => html("span", { class: kind }, text);
  return html("p", { class: "key" }, entry("planned", "planned route"), entry("to-build", "track to build"));
}

/**
 * @param {Playback} playback
 * @param {BoardMap} map
 * @returns {Tab}
 */
export function reasonsTab(playback, map) {
  const element = html("div");
  const { history } = playback;

  function draw() {
    const { position, turnStart } = playback.moment;
    const { seat } = position.turn;
    const { name } = history.setting.seats[seat];
    const decision = lastExplained(history, seat, turnStart, playback.index, () => true);
    const plan = decision && planBehind(history, seat, decision.index);
    map.mark("plan", ...(plan && !position.ending ? map.marks.plan(plan.reasons) : []));
    if (!decision) return patch(element, html("p", { class: "quiet" }, `${name} gave no reasons for this turn.`));
    const { weighed, route } = plan?.reasons ?? {};
    const { round } = history.moments[(plan ?? decision).index].position;
    patch(
      element,
      html("h2", {}, `Tasks of ${name}`),
      taskTree(decision.reasons.text),
      weighed && html("h2", {}, round === position.round ? "Tours weighed" : `Tours weighed in turn ${round}`),
      weighed && optionList(weighed),
      route && planLegend(),
    );
  }

  return { name: "Why", element, draw };
}

/**
 * The plan that a decision follows. A plan from before the seat's latest card is out of date.
 * @param {GameHistory} history
 * @param {number} seat
 * @param {number} index
 */
function planBehind(history, seat, index) {
  const draws = (/** @type {GameEvent} */ event) => event.type === "drew" && event.seat === seat;
  const lastDraw = history.moments.slice(0, index + 1).findLastIndex(({ frame }) => frame.events.some(draws));
  return lastExplained(history, seat, lastDraw, index, ({ weighed, route }) => Boolean(weighed ?? route));
}

/**
 * The last moment from `first` to `last` at which the seat gave reasons for its next action.
 * @param {GameHistory} history
 * @param {number} seat
 * @param {number} first
 * @param {number} last
 * @param {(reasons: Reasons) => boolean} isWanted
 */
function lastExplained(history, seat, first, last, isWanted) {
  for (let index = Math.min(last, history.last - 1); index >= Math.max(first, 0); index--) {
    const { seat: actor, reasons } = history.moments[index + 1].frame;
    if (actor === seat && reasons && isWanted(reasons)) return { index, reasons };
  }
  return undefined;
}
