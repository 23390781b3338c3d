// The latest turns in words, the newest first.

/** @import {Playback} from "../playback.js" */
import { html, patch } from "../dom.js";
import { sentence } from "../format.js";

const TURNS_SHOWN = 30;
const NO_TURNS = "The cards are dealt. New to the game? See Help, above.";

/**
 * @param {Playback} playback
 * @returns {Tab}
 */
export function turnLogTab(playback) {
  const element = html("ol", { class: "turn-log" });
  const { history } = playback;

  /**
   * @param {number} start
   * @param {number} end
   */
  function entry(start, end) {
    const { round, turn } = history.moments[start].position;
    const phrases = history.moments.slice(start + 1, end + 1).map(({ frame }) => frame.story);
    const heading = html(
      "span",
      { class: "who" },
      html("b", {}, history.setting.seats[turn.seat].name),
      `turn ${round}`,
    );
    const story = phrases.filter(Boolean).join(", ") || "passes";
    return html("li", { class: `seat-${turn.seat}` }, heading, sentence(story));
  }

  function draw() {
    const turns = [];
    for (let end = playback.index; end > 0 && turns.length < TURNS_SHOWN; end = history.previousTurn(end)) {
      turns.push(entry(history.previousTurn(end), end));
    }
    if (!turns.length) turns.push(html("li", { class: "quiet" }, NO_TURNS));
    patch(element, ...turns);
  }

  return { name: "Story", element, draw };
}
