// The event cards in force, and those that struck in the last round, with their areas on the map.

/** @import {BoardMap} from "../board/map.js" */
/** @import {Film} from "../film.js" */
import { fill, html, svg } from "../dom.js";

/**
 * @param {HTMLElement} list
 * @param {BoardMap} map
 * @param {Film} film
 * @param {number} index
 */
export function drawEvents(list, map, film, index) {
  const { events, picture, seats } = film.setting;
  const { position } = film.moments[index];
  const drawers = new Map([...lately(film, index), ...position.active_events].map(({ card, seat }) => [card, seat]));
  const items = [...drawers].map(([card, seat]) => {
    const { kind, name, effect } = events[card];
    return html("li", { class: `event ${kind}` }, html("b", {}, name), ` ${effect} Drawn by ${seats[seat].name}.`);
  });
  fill(list, ...items);
  const areas = [...drawers].map(([card, seat]) => {
    const { kind } = events[card];
    return svg("path", {
      class: `area ${kind}`,
      d: kind === "rail_strike" ? map.track.lineOf(seat) : picture.areas[card],
    });
  });
  map.mark("areas", ...areas);
}

/**
 * The cards drawn since the player on turn last began a turn, so that everyone gets to see each.
 * @param {Film} film
 * @param {number} index
 */
function lately(film, index) {
  let start = film.moments[index].turnStart;
  for (const _ of film.setting.seats) start = film.previousTurn(start);
  const events = film.moments.slice(start + 1, index + 1).flatMap(({ frame }) => frame.events);
  return events.filter((event) => event.type === "event_drawn");
}
