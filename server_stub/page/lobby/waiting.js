// The waiting room: who has joined, the link for the others, and a seat for the user.

import { button, html, patch } from "../dom.js";
import { errorText, plural, ruleChanges } from "../format.js";
/** @import {Connection} from "../net/connection.js" */
import { linkField, urlWith } from "../links.js";
import { ownToken } from "../net/tokens.js";
import { field, form, nameInput, showPage, submitButton } from "./widgets.js";

const LOCAL_ONLY =
  "This link works on this machine only, in another browser or a private window. For others, start the server with --host.";

export class WaitingRoom {
  isSeated = false;
  #element = html("section", { class: "waiting" });
  #error = html("p", { class: "error", role: "alert" });

  /**
   * @param {Connection} connection
   * @param {string} game
   */
  constructor(connection, game) {
    this.connection = connection;
    this.game = game;
  }

  /** @param {Listing} listing */
  show(listing) {
    const { board, seats } = listing;
    const unusual = ruleChanges(listing).join(" · ");
    const name = nameInput();
    const join = () =>
      this.#try(this.connection.ask({ type: "join", name: name.value, token: ownToken(), game: this.game }, "seated"));
    const leave = () => this.#try(this.connection.ask({ type: "leave" }, "left").then(() => location.assign("#")));
    const free = listing.players - seats.length;
    const players = seats.map(({ name, bot }) => html("li", {}, name, bot !== "human" && html("small", {}, " bot")));
    const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
    const invitation = html(
      "div",
      {},
      html("p", {}, "Send this link to your friends. The game begins when every seat is taken."),
      linkField("Link for friends", urlWith({ key: this.connection.key || null })),
      isLocal && html("p", { class: "quiet" }, LOCAL_ONLY),
      button("Give up my seat", leave),
    );
    patch(
      this.#element,
      html("h1", {}, `A game on ${board} waits for ${plural(free, "more player")}`),
      unusual !== "" && html("p", { class: "quiet" }, `In this game: ${unusual}`),
      this.isSeated ? invitation : form(join, field("Your name", name), submitButton("Take a seat")),
      this.#error,
      html("h2", {}, "At the table"),
      html("ul", {}, ...players),
    );
    if (!this.#element.isConnected) showPage(this.#element);
  }

  /** @param {Promise<unknown>} request */
  #try(request) {
    request.catch((error) => patch(this.#error, errorText(error)));
  }
}
