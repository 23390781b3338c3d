// Lists the server's games: the user's own, the others that are open, and the finished ones.

/** @import {Connection} from "../net/connection.js" */
import { html, patch } from "../dom.js";
import { plural, resultText, ruleChanges } from "../format.js";
import { listGames } from "../net/tokens.js";
import { newGameForm } from "./new-game.js";
import { showPage } from "./widgets.js";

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
      showPage(html("div", { class: "columns" }, opening, this.#games));
    }
    // A lost server has its own notice, and the next refresh tries again.
    await this.#list().catch(() => {});
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.enter(), REFRESH_MS);
  }

  async #list() {
    const { games, seats } = await listGames(this.connection);
    const finished = await this.connection.ask({ type: "list_finished" }, "finished");
    const entryFor = (/** @type {Listing} */ listing) => {
      const { game, board, players, seats: taken, round } = listing;
      const state = round ? `turn ${round}` : `waits for ${plural(players - taken.length, "player")}`;
      const verb = seats.has(game) ? "Go on" : round ? "Watch" : "Join";
      return entry(game, taken, [board, state, ...ruleChanges(listing)].join(" · "), verb);
    };
    const own = games.filter(({ game }) => seats.has(game)).map(entryFor);
    const others = games.filter(({ game }) => !seats.has(game)).map(entryFor);
    const ended = finished.games.map(({ game, board, result }) => {
      const hinted = result.players
        .filter(({ hints }) => hints)
        .map(({ name, hints }) => `${name} took ${plural(hints, "hint")}`);
      return entry(game, result.players, [board, resultText(result, result.players), ...hinted].join(" · "), "Replay");
    });
    const none = !games.length && html("p", { class: "quiet" }, "No game waits or runs.");
    const groups = [...group("Yours", own), ...group("Now playing", others), ...group("Finished", ended)];
    patch(this.#games, html("h1", {}, "Games"), none, ...groups);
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
