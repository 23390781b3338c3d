// The list of players. Clicking one shows that player's cards and train.

import { swatch } from "../board/strokes.js";
import { html, patch } from "../dom.js";
import { causeText } from "../format.js";

/**
 * @param {HTMLElement} list
 * @param {Setting} setting
 * @param {Position} position
 * @param {{own: number | null, shown: number, choose(seat: number): void}} seats
 */
export function drawPlayers(list, setting, position, seats) {
  const rows = position.players.map((player, seat) => {
    const { name } = setting.seats[seat];
    const isOnTurn = seat === position.turn.seat && !position.ending;
    const train = setting.trains.find((each) => each.name === player.train);
    const loads = Array.from({ length: train?.loads ?? 0 }, (_, slot) =>
      html("span", { class: player.loads[slot] ? "load" : "load empty" }, player.loads[slot]),
    );
    const goal = setting.majors_to_win;
    const facts = `speed ${train?.speed}${goal ? ` · ${Math.min(player.majors, goal)}/${goal} majors` : ""}`;
    const remarks = [
      seat === position.winner && "winner",
      player.resigned && causeText(player.cause),
      player.goal_met && !position.ending && "goal met",
      (player.turns_to_lose > 0 || (isOnTurn && position.turn.lost)) && "derailed",
      player.debt > 0 && `owes ${player.debt}`,
    ];
    const row = html(
      "button",
      {
        type: "button",
        class: `player seat-${seat}${isOnTurn ? " on-turn" : ""}`,
        "data-key": seat,
        "aria-pressed": seat === seats.shown,
        "aria-current": isOnTurn,
        click: () => seats.choose(seat),
      },
      html(
        "span",
        { class: "line" },
        html("span", { class: "number" }, `${seat + 1}`),
        html("b", { class: "name", title: name }, name),
        seat === seats.own && html("small", {}, "you"),
        swatch(seat),
        html("b", { class: "cash", title: `Cash, of ${position.cash_to_win} to win` }, `${player.cash}`),
      ),
      html(
        "span",
        { class: "line detail" },
        ...loads,
        html("span", { title: train?.name }, facts),
        ...remarks.map((remark) => remark && html("em", {}, remark)),
      ),
    );
    return html("li", {}, row);
  });
  patch(list, ...rows);
}
