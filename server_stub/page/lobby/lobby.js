// The server's games: the user's own, the others that wait or run, and those that have ended.

/** @import {Connection} from "../net/connection.js" */
import { fill, html } from "../dom.js";
import { listGames } from "../net/seats.js";
import { counted, outcome, terms } from "../words.js";
import { newGameForm } from "./new-game.js";
import { showSheet } from "./sheet.js";

const REFRESH_MS = 2000;

export class Lobby {
  #games = html("section", { class: "games" });
  /** @type {number | undefined} */
  #timer;

  /** @param {Connection} connection */
  constructor(connection) {
    this.connection = connection;
  }

  async enter() {
    const { connection } = this;
    if (!this.#games.isConnected && connection.welcome) {
      const opening = html("section", {}, html("h1", {}, "New game"), newGameForm(connection, connection.welcome));
      showSheet(html("div", { class: "columns" }, opening, this.#games));
    }
    // A lost server has its own notice, and the next round tries again.
    await this.#list().catch(() => {});
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.enter(), REFRESH_MS);
  }

  async #list() {
    const { games, seats } = await listGames(this.connection);
    const finished = await this.connection.ask({ type: "list_finished" }, "finished");
    const entryFor = (/** @type {Listing} */ listing) => {
      const { game, board, players, seats: taken, round } = listing;
      const state = round ? `turn ${round}` : `waits for ${counted(players - taken.length, "player")}`;
      return entry(
        game,
        taken,
        [board, state, ...terms(listing)].join(" · "),
        seats.has(game) ? "Go on" : round ? "Watch" : "Join",
      );
    };
    const own = games.filter(({ game }) => seats.has(game)).map(entryFor);
    const others = games.filter(({ game }) => !seats.has(game)).map(entryFor);
    const ended = finished.games.map(({ game, board, result }) => {
      const hinted = result.players
        .filter(({ hints }) => hints)
        .map(({ name, hints }) => `${name} took ${counted(hints, "hint")}`);
      return entry(game, result.players, [board, outcome(result, result.players), ...hinted].join(" · "), "Replay");
    });
    const none = !games.length && html("p", { class: "quiet" }, "No game waits or runs.");
    fill(
      this.#games,
      html("h1", {}, "Games"),
      none,
      ...group("Yours", own),
      ...group("Now playing", others),
      ...group("Finished", ended),
    );
  }
}

/**
 * @param {string} title
 * @param {HTMLElement[]} entries
 */
function group(title, entries) {
  return entries.length ? [html("h2", {}, title), ...entries] : [];
}

/**
 * @param {string} game
 * @param {Seat[]} seats
 * @param {string} state
 * @param {string} verb
 */
function entry(game, seats, state, verb) {
  const names = html("b", {}, seats.map(({ name }) => name).join(", ") || "Nobody yet");
  const about = html("span", {}, names, html("small", {}, state));
  const href = `#${new URLSearchParams({ game })}`;
  return html("a", { class: "entry", href, "data-key": game }, about, html("span", { class: "button" }, verb));
}
