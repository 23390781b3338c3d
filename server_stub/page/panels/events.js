// The event cards that are in force or were drawn in the last round, with their areas on the map.

/** @import {BoardMap} from "../board/map.js" */
/** @import {Playback} from "../playback.js" */
import { html, patch, svg } from "../dom.js";

/**
 * @param {HTMLElement} list
 * @param {BoardMap} map
 * @param {Playback} playback
 */
export function drawEvents(list, map, { history, index, moment }) {
  const { events, picture, seats } = history.setting;
  // Back to when the player on turn last began a turn, so that every player sees each card.
  const start = seats.reduce((at) => history.previousTurn(at), moment.turnStart);
  const recent = history.moments.slice(start + 1, index + 1).flatMap(({ frame }) => frame.events);
  const cards = [...recent.filter((event) => event.type === "event_drawn"), ...moment.position.active_events];
  const drawers = new Map(cards.map(({ card, seat }) => [card, seat]));
  const items = [...drawers].map(([card, seat]) => {
    const { kind, name, effect } = events[card];
    return html("li", { class: `event ${kind}` }, html("b", {}, name), ` ${effect} Drawn by ${seats[seat].name}.`);
  });
  patch(list, ...items);
  const areas = [...drawers].map(([card, seat]) => {
    const { kind } = events[card];
    const d = kind === "rail_strike" ? map.track.lineOf(seat) : picture.areas[card];
    return svg("path", { class: `area ${kind}`, d });
  });
  map.mark("areas", ...areas);
}
