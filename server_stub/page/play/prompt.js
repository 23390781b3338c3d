// The line that tells the user what a click will do, or asks for an offer to be confirmed.

/** @import {MapInput} from "./map-input.js" */
import { button, html } from "../dom.js";
import { plural, refusalText } from "../format.js";

/**
 * @param {MapInput} input
 * @returns {Child[]}
 */
export function promptFor(input) {
  const { turn, start, offers } = input;
  const cancel = button("Cancel", () => input.cancel(), { title: "Esc" });
  if (turn.error) return [html("span", { class: "error", role: "alert" }, turn.error)];
  if (offers.length)
    return [line(summary(input)), ...offers.map((offer, rank) => confirmation(input, offer, rank)), cancel];
  if (turn.position.turn.lost) return [line("Your train is derailed, and this turn is lost.")];
  if (!start) return input.mode === "build" ? buildPrompt(input) : runPrompt(input);
  const fromNetwork = shortcut(input, "Build to here instead", start, null);
  return [line(`From ${input.map.layout.nameOf(start)}: click where the track should go.`), fromNetwork, cancel];
}

/** @param {MapInput} input */
function buildPrompt(input) {
  const { turn, map, unfinished } = input;
  if (!turn.options?.budget) return [line("There is nothing left to spend this turn.")];
  if (!turn.player.sections) {
    return [line("Lay your first track: click a major city (a hexagon), then where to go.")];
  }
  const goOn =
    unfinished && shortcut(input, `Build on to ${map.layout.nameOf(unfinished.to)}`, unfinished.to, unfinished.start);
  return [line("Click two mileposts to see the cheapest track."), goOn];
}

/** @param {MapInput} input */
function runPrompt(input) {
  const { turn, map, destination } = input;
  if (!turn.player.at) return [line("Click a city to place your train there.")];
  const goOn = destination && shortcut(input, `Go on to ${map.layout.nameOf(destination)}`, destination, null);
  return [line("Click a city, or a milepost on track, to run there."), goOn];
}

/**
 * @param {MapInput} input
 * @param {string} label
 * @param {Milepost} to
 * @param {Milepost | null} start
 */
function shortcut(input, label, to, start) {
  return button(label, () => input.offerRoute(to, start), { "data-key": `${start} to ${to}` });
}

/** @param {string} text */
function line(text) {
  return html("span", {}, text);
}

/** @param {MapInput} input */
function summary({ mode, offers, map }) {
  const [{ path, actions, price, unbuilt, stopped_by: refused }] = offers;
  const goal = map.layout.nameOf(path[path.length - 1]);
  if (mode === "run") {
    if (offers.length > 1) return `Ways to ${goal}:`;
    return unbuilt ? `No track reaches ${goal} yet.` : `The way to ${goal} is over a rival's track.`;
  }
  const cost = `Track to ${goal} costs ${price + unbuilt}`;
  if (!refused) return `${cost}.`;
  const isMoney = actions.length > 0 && ["over_limit", "no_cash"].includes(refused.code);
  return isMoney ? `${cost}, more than you can spend this turn (${refused.rule}).` : `${cost}. ${refusalText(refused)}`;
}

/**
 * @param {MapInput} input
 * @param {Offer} offer
 * @param {number} rank
 */
function confirmation(input, offer, rank) {
  const { path, actions, price, loan, unbuilt } = offer;
  const way = unbuilt ? "Run as far as track goes" : `Run (${plural(path.length - 1, "step")})`;
  const label =
    input.mode === "run" ? `${way}${price ? `, rent ${price}` : ""}` : `Build ${unbuilt ? "part " : ""}for ${price}`;
  const attributes = { class: rank ? "confirm" : "confirm primary", "data-key": JSON.stringify(actions) };
  return (
    actions.length > 0 && button(label + (loan ? `, borrowing ${loan}` : ""), () => input.accept(offer), attributes)
  );
}
