// The Help dialog.

import { html, showDialog } from "./dom.js";

const PLAYING = [
  ["Your cards", "Each pays once: carry one of its goods to its city. Point at a demand to see both on the map."],
  ["Run (R)", "Click a city to place your train, and later to run there. Load and deliver with the buttons."],
  ["Build (B)", "Click two mileposts, then confirm. Track starts from a major city or your own track. Run first."],
  ["Undo (U)", "Takes back anything in your turn until you draw a card."],
  ["Hint (H)", "Shows what champion would do, and why, if the game allows hints. The result counts them."],
  ["Keyboard", "On the map, the arrows move a cursor and Enter clicks. The list of cities does the same."],
];
const WATCHING = [
  ["← →", "One action back or on."],
  ["↑ ↓", "One turn back or on."],
  ["Space", "Play or pause. Home and End go to either end."],
];
const MAP = ["The map", "Drag to pan, and scroll or pinch to zoom. By keyboard: Shift with the arrows, +, − and 0."];

/**
 * @param {string} goal
 * @param {boolean} isPlaying
 */
export function showHelp(goal, isPlaying) {
  const entries = [["The goal", goal], ...(isPlaying ? PLAYING : WATCHING), MAP];
  const terms = entries.flatMap(([term, text]) => [html("dt", {}, term), html("dd", {}, text)]);
  showDialog(isPlaying ? "How to play" : "How to watch", html("dl", {}, ...terms));
}
