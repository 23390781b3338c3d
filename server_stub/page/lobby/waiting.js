// A game that waits for players: who has come, the link for the others, and a seat for the user.

/** @import {Connection} from "../net/connection.js" */
import { addressWith } from "../address.js";
import { button, fill, html } from "../dom.js";
import { ownToken } from "../net/seats.js";
import { linkField } from "../sharing.js";
import { complaint, counted, terms } from "../words.js";
import { field, form, nameInput, showSheet, submitButton } from "./sheet.js";

const LOCAL_ONLY =
  "This link works on this machine only, in another browser or a private window. For others, start the server with --host.";

export class WaitingRoom {
  isSeated = false;
  #element = html("section", { class: "waiting" });
  #trouble = html("p", { class: "trouble", role: "alert" });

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
    const { board, players, seats } = listing;
    const unusual = terms(listing).join(" · ");
    const name = nameInput();
    const join = () =>
      this.#try(this.connection.ask({ type: "join", name: name.value, token: ownToken(), game: this.game }, "seated"));
    const leave = () => this.#try(this.connection.ask({ type: "leave" }, "left").then(() => location.assign("#")));
    const free = players - seats.length;
    const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
    const invitation = html(
      "div",
      {},
      html("p", {}, "Send this link to your friends. The game begins when every seat is taken."),
      linkField("Link for friends", addressWith({ key: this.connection.key || null })),
      isLocal && html("p", { class: "quiet" }, LOCAL_ONLY),
      button("Give up my seat", leave),
    );
    fill(
      this.#element,
      html("h1", {}, `A game on ${board} waits for ${counted(free, "more player")}`),
      unusual !== "" && html("p", { class: "quiet" }, `In this game: ${unusual}`),
      this.isSeated ? invitation : form(join, field("Your name", name), submitButton("Take a seat")),
      this.#trouble,
      html("h2", {}, "At the table"),
      html(
        "ul",
        {},
        ...seats.map((seat) => html("li", {}, seat.name, seat.bot !== "human" && html("small", {}, " bot"))),
      ),
    );
    if (!this.#element.isConnected) showSheet(this.#element);
  }

  /** @param {Promise<unknown>} request */
  #try(request) {
    request.catch((error) => fill(this.#trouble, complaint(error)));
  }
}
