// Cash and network over the game.

/** @import {Playback} from "../playback.js" */
import { trackStroke } from "../board/strokes.js";
import { html, patch, svg } from "../dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [290, 160, 30, 284, 8, 142];
const MAX_POINTS = 120;

/**
 * @param {Playback} playback
 * @param {() => boolean} maySeek
 * @returns {Tab}
 */
export function chartsTab(playback, maySeek) {
  const { history } = playback;
  const element = html("div", { class: "charts" });
  const x = (/** @type {number} */ index) => LEFT + ((RIGHT - LEFT) * index) / Math.max(history.last, 1);
  let drawnVersion = -1;

  /** @param {MouseEvent} event */
  function seek(event) {
    if (!(event.currentTarget instanceof Element) || !maySeek()) return;
    const { left, width } = event.currentTarget.getBoundingClientRect();
    playback.seek(Math.round(((((event.clientX - left) / width) * WIDTH - LEFT) / (RIGHT - LEFT)) * history.last));
  }

  /**
   * @param {string} title
   * @param {"cash" | "sections" | "majors"} field
   * @param {number} goal
   */
  function chart(title, field, goal) {
    const rounds = history.moments.flatMap(({ position }, index) =>
      position.round === history.moments[index - 1]?.position.round ? [] : [index],
    );
    const stride = Math.ceil(rounds.length / MAX_POINTS);
    const samples = [...rounds.filter((_, count) => count % stride === 0), history.last];
    const series = history.setting.seats.map((_, seat) =>
      samples.map((at) => history.moments[at].position.players[seat][field]),
    );
    const max = Math.max(goal, 1, ...series.flat());
    const y = (/** @type {number} */ value) => BOTTOM - ((BOTTOM - TOP) * value) / max;
    const levels = ticks(max).flatMap((value) => [
      svg("path", { class: "grid", d: `M${LEFT} ${y(value)}H${RIGHT}` }),
      svg("text", { class: "level", x: LEFT - 4, y: y(value) + 3 }, `${value}`),
    ]);
    const turns = ticks(rounds.length)
      .slice(1)
      .map((round) => svg("text", { x: x(rounds[round - 1]), y: HEIGHT - 5 }, `${round}`));
    const lines = series.map((values, seat) =>
      trackStroke(seat, `M${values.map((value, count) => `${x(samples[count])} ${y(value)}`).join("L")}`),
    );
    const finals = series.map((values, seat) => `${history.setting.seats[seat].name} ${values.at(-1)}`).join(", ");
    const label = `${title} by turn. At last: ${finals}`;
    const drawing = svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label, click: seek },
      ...levels,
      svg("text", { class: "level", x: LEFT - 4, y: HEIGHT - 5 }, "turn"),
      ...turns,
      goal > 0 && svg("path", { class: "goal", d: `M${LEFT} ${y(goal)}H${RIGHT}` }),
      ...lines,
      svg("path", { class: "now", d: `M0 ${TOP}V${BOTTOM}` }),
    );
    return html("figure", {}, html("h2", {}, title), drawing);
  }

  function draw() {
    if (drawnVersion !== history.version) {
      drawnVersion = history.version;
      const { majors_to_win: majors } = history.setting;
      const cash = chart("Cash", "cash", history.moments[history.last].position.cash_to_win);
      patch(element, cash, chart("Sections of track", "sections", 0), chart("Major cities joined", "majors", majors));
    }
    for (const now of element.querySelectorAll(".now"))
      now.setAttribute("transform", `translate(${x(playback.index)})`);
  }

  return { name: "Charts", element, draw };
}

/**
 * A few round numbers from 0 to `max`.
 * @param {number} max
 */
function ticks(max) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(max / 6)));
  const gap = power * ([1, 2, 5].find((factor) => max / (power * factor) <= 6) ?? 10);
  return Array.from({ length: Math.floor(max / gap) + 1 }, (_, count) => count * gap);
}
