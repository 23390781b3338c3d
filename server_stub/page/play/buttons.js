// A button for each action that needs no milepost.

/** @import {BoardLayout} from "../board/layout.js" */
/** @import {Turn} from "./turn.js" */
import { button, html, showDialog } from "../dom.js";
import { plural } from "../format.js";

/**
 * The actions where the train stands. A city's goods always show, so that a click can explain a refusal.
 * @param {Turn} turn
 * @param {BoardLayout} layout
 */
export function trainButtons(turn, layout) {
  const { player, position } = turn;
  const city = position.turn.building || position.turn.lost ? undefined : layout.cityAt(player.at);
  const deliveries = player.hand.flatMap((demands, card) =>
    demands.map(({ good, city: wanting, payout }, demand) => {
      const isHere = wanting === city?.name && player.loads.includes(good);
      return isHere && choice(turn, `Deliver ${good} for ${payout}`, { type: "deliver", card, demand }, "deliver");
    }),
  );
  const loading = (city?.goods ?? []).map((good) => choice(turn, `Load ${good}`, { type: "pick_up", good }));
  const others = (turn.options?.choices ?? []).map(({ action, price }) => {
    const rent = price ? `, rent ${price}` : "";
    if (action.type === "drop") return choice(turn, `Drop ${action.good}`, action);
    if (action.type === "lose_load") return choice(turn, `Lose the ${action.good}`, action, "primary");
    if (action.type === "cross") return choice(turn, `Ferry to ${layout.nameOf(action.to)}${rent}`, action);
    return action.type === "backtrack" && choice(turn, `Spend the turn turning round${rent}`, action);
  });
  return [...deliveries, ...loading, ...others];
}

/**
 * @param {Turn} turn
 * @param {Setting} setting
 */
export function showUpgrades(turn, { trains }) {
  const own = trains.find((train) => train.name === turn.player.train);
  const next = trains.filter(({ name }) => own?.upgrades.includes(name) || own?.crossgrades.includes(name));
  const about = (/** @type {Train} */ train) => `${train.name}: speed ${train.speed}, ${plural(train.loads, "load")}`;
  const buttons = next.map((train) => {
    const action = /** @type {Action} */ ({ type: "upgrade", train: train.name });
    const price = priceOf(turn, action);
    return choice(turn, `${about(train)}${price === undefined ? "" : `, for ${price}`}`, action, "wide");
  });
  const text = `You have a ${own && about(own)}.${next.length ? "" : " There is none better."}`;
  showChoices("Change the train", text, buttons);
}

/** @param {Turn} turn */
export function showDiscard(turn) {
  if (priceOf(turn, { type: "discard" }) === undefined) return turn.take({ type: "discard" });
  const confirm = choice(turn, "Discard all three", { type: "discard" }, "primary");
  showChoices("Draw a new hand", "This takes your whole turn, and cannot be undone.", [confirm]);
}

/** @param {Turn} turn */
export function showResign(turn) {
  const confirm = button("Resign for good", () => turn.take({ type: "resign" }), { class: "primary" });
  showChoices("Resign", "To go on another day, just close the page: your seat is kept.", [confirm]);
}

/**
 * @param {string} title
 * @param {string} text
 * @param {HTMLElement[]} buttons
 */
function showChoices(title, text, buttons) {
  const dialog = showDialog(title, html("p", {}, text), ...buttons);
  for (const each of buttons) each.addEventListener("click", () => dialog.close());
}

/**
 * @param {Turn} turn
 * @param {string} label
 * @param {Action} action
 * @param {string} look
 */
function choice(turn, label, action, look = "") {
  const classes = priceOf(turn, action) === undefined ? `${look} illegal` : look;
  return button(label, () => turn.take(action), { class: classes, "data-key": JSON.stringify(action) });
}

/**
 * Undefined unless the action is legal.
 * @param {Turn} turn
 * @param {Action} action
 */
function priceOf(turn, action) {
  return turn.options?.choices.find((each) => JSON.stringify(each.action) === JSON.stringify(action))?.price;
}
