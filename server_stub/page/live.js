// Entry point of the page that the server sends: the lobby, or the game that the URL names.

import { button, html, showNotice } from "./dom.js";
import { errorText } from "./format.js";
import { readHash, updateHash } from "./links.js";
import { Lobby } from "./lobby/lobby.js";
import { field, form, showPage, submitButton } from "./lobby/widgets.js";
import { Connection } from "./net/connection.js";
import { loadLocal, saveLocal } from "./net/storage.js";
import { adoptToken } from "./net/tokens.js";
import { GameSession } from "./session.js";

const hash = readHash();
const game = hash.get("game");
adoptToken(hash.get("token") ?? "");
// Secrets leave the address bar, so that copying the URL gives no seat away.
updateHash({ token: null });

const connection = new Connection(hash.get("key") ?? loadLocal("key", ""), {
  opened() {
    saveLocal("key", connection.key || null);
    updateHash({ key: null });
    showNotice();
    view.enter();
  },
  lost() {
    showNotice("The server cannot be reached. This page keeps trying, and will go on where it was.");
  },
  paused(reason) {
    if (reason) showNotice(`The game is paused, and goes on by itself when it can be saved: ${reason}.`);
    else showNotice();
  },
  refused(error) {
    if (error.code === "wrong_key") return askForKey(errorText(error));
    const text = error.code === "replaced" ? "Your seat is open in another window." : errorText(error);
    const again = button(error.code === "replaced" ? "Play here" : "Reload", () => location.reload());
    showNotice(text, again);
  },
});
const view = game ? new GameSession(connection, game) : new Lobby(connection);
connection.open();

window.addEventListener("hashchange", () => {
  const changed = readHash();
  if (changed.get("game") !== game || changed.has("token") || changed.has("key")) location.reload();
});

/** @param {string} reason */
function askForKey(reason) {
  const key = html("input", { type: "password", required: true, autocomplete: "current-password" });
  const submit = () => {
    updateHash({ key: key.value });
    location.reload();
  };
  showNotice();
  showPage(html("section", {}, html("h1", {}, reason), form(submit, field("Key", key), submitButton("Enter"))));
  key.focus();
}
