// The page that the server gives out: its lobby, or the game that the address names.

import { changeAddress, readAddress } from "./address.js";
import { button, html, showNotice } from "./dom.js";
import { Lobby } from "./lobby/lobby.js";
import { field, form, showSheet, submitButton } from "./lobby/sheet.js";
import { Connection } from "./net/connection.js";
import { adoptToken } from "./net/seats.js";
import { recall, remember } from "./net/storage.js";
import { Visit } from "./visit.js";
import { complaint } from "./words.js";

const address = readAddress();
const game = address.get("game");
adoptToken(address.get("token") ?? "");
// Secrets leave the address bar, so that copying it gives no seat away.
changeAddress({ token: null });

const connection = new Connection(address.get("key") ?? recall("key", ""), {
  opened() {
    remember("key", connection.key || null);
    changeAddress({ key: null });
    showNotice();
    place.enter();
  },
  lost() {
    showNotice("The server cannot be reached. This page keeps trying, and will go on where it was.");
  },
  paused(reason) {
    if (reason) showNotice(`The game is paused, and goes on by itself when it can be saved: ${reason}.`);
    else showNotice();
  },
  refused(error) {
    if (error.code === "wrong_key") return askForKey(complaint(error));
    const text = error.code === "replaced" ? "Your seat is open in another window." : complaint(error);
    const again = button(error.code === "replaced" ? "Play here" : "Reload", () => location.reload());
    showNotice(text, again);
  },
});
const place = game ? new Visit(connection, game) : new Lobby(connection);
connection.open();

window.addEventListener("hashchange", () => {
  const changed = readAddress();
  if (changed.get("game") !== game || changed.has("token") || changed.has("key")) location.reload();
});

/** @param {string} reason */
function askForKey(reason) {
  const key = html("input", { type: "password", required: true, autocomplete: "current-password" });
  const submit = () => {
    changeAddress({ key: key.value });
    location.reload();
  };
  showNotice();
  showSheet(html("section", {}, html("h1", {}, reason), form(submit, field("Key", key), submitButton("Enter"))));
  key.focus();
}
