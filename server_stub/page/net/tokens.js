// The secret tokens that hold this user's seats.

/** @import {Connection} from "./connection.js" */
import { loadLocal, saveLocal } from "./storage.js";

const TOKENS_KEPT = 8;

/** The token for new seats. */
export function ownToken() {
  const random = crypto.getRandomValues(new Uint32Array(5));
  if (!tokens().length) adoptToken(Array.from(random, (part) => part.toString(36).padStart(7, "0")).join(""));
  return tokens()[0];
}

/**
 * Takes a token from a link. Earlier tokens are kept, since they may hold seats.
 * @param {string} token
 */
export function adoptToken(token) {
  if (!/^[\w-]{16,200}$/.test(token)) return;
  saveLocal("tokens", [token, ...tokens().filter((other) => other !== token)].slice(0, TOKENS_KEPT));
}

/**
 * The server's games, and the token for each one in which this person has a seat.
 * @param {Connection} connection
 */
export async function listGames(connection) {
  ownToken();
  /** @type {Map<string, string>} */
  const seats = new Map();
  /** @type {Listing[]} */
  let games = [];
  for (const token of tokens().reverse()) {
    const answer = await connection.ask({ type: "list_games", token }, "games");
    games = answer.games;
    for (const game of answer.yours) seats.set(game, token);
  }
  return { games, seats };
}

function tokens() {
  return loadLocal("tokens", /** @type {string[]} */ ([]));
}
