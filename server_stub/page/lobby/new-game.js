// The form that opens a game: one for the user to play, or one between bots to watch.

/** @import {Connection} from "../net/connection.js" */
import { button, html, patch, select } from "../dom.js";
import { errorText } from "../format.js";
import { ownToken } from "../net/tokens.js";
import { field, form, nameInput, submitButton } from "./widgets.js";

const LEVELS = ["easy", "normal", "hard"];
const MAX_PLAYERS = 6;
const PAUSE_SECONDS = 0.5;

/**
 * @param {Connection} connection
 * @param {Replies["welcome"]} welcome
 */
export function newGameForm(connection, { boards, bots }) {
  const counts = Array.from({ length: MAX_PLAYERS }, (_, count) => [count]);
  const name = nameInput();
  const board = select([["", "this server's own"], ...boards.map((each) => [each])], "");
  const levels = [...new Set([...LEVELS.filter((each) => bots.includes(each)), ...bots])].map((each) => [each]);
  const level = select(levels, "normal");
  const [rivals, friends] = [select(counts, 2), select(counts, 0)];
  const status = html("p", { role: "status" });
  let isOpening = false;

  /** @param {boolean} playing */
  async function open(playing) {
    const botCount = playing ? Number(rivals.value) : Math.max(Number(rivals.value), 2);
    const players = botCount + (playing ? 1 + Number(friends.value) : 0);
    const boardName =
      board.value === "generated" ? `generated:${Math.floor(Math.random() * 1e6)}` : board.value || null;
    const kind = playing ? { casual: true } : { pause_seconds: PAUSE_SECONDS };
    const setup = { board: boardName, players, bots: Array(botCount).fill(level.value), ...kind };
    if (isOpening) return;
    isOpening = true;
    try {
      if (players > MAX_PLAYERS) throw new Error(`a game seats ${MAX_PLAYERS}, and this one would have ${players}`);
      patch(status, "Setting the table. The first time, the bots must be compiled.");
      const opened = await connection.ask({ type: "create", setup }, "waiting", "state");
      const game = "listing" in opened ? opened.listing.game : opened.game;
      if (playing) await connection.ask({ type: "join", name: name.value, token: ownToken(), game }, "seated");
      location.assign(`#${new URLSearchParams({ game })}`);
    } catch (error) {
      patch(status, html("span", { class: "error" }, errorText(error)));
    }
    isOpening = false;
  }

  const watch = button("Watch the bots play", () => open(false));
  return form(
    () => open(true),
    field("Your name", name),
    field("Board", board),
    html("div", { class: "row" }, field("Bots", rivals), field("Level", level), field("Friends", friends)),
    html("div", { class: "row" }, submitButton("Play"), watch),
    status,
  );
}
