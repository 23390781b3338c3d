// Small phrases that several panels use.

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} text */
export function sentence(text) {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.!?]$/.test(text) ? "" : "."}`;
}

/** @param {Refused} refused */
export function ruling(refused) {
  return `Rule ${refused.rule}: ${refused.reason}.`;
}

/** @param {unknown} error */
export function complaint(error) {
  return sentence(error instanceof Error ? error.message : String(error));
}

/** @param {Cause | null | undefined} cause Why a player left the game. */
export function departure(cause) {
  const how = { resignation: "", clock: "on the clock", error: "after an error", limit: "at a limit" }[
    cause ?? "resignation"
  ];
  return how ? `forfeited ${how}` : "resigned";
}

/**
 * @param {{winner: string | null, turns: number, ending: string | null}} result
 * @param {{cause?: Cause | null}[]} players
 */
export function outcome({ winner, turns, ending }, players) {
  const left = [...new Set(players.filter(({ cause }) => cause).map(({ cause }) => departure(cause)))].join(" or ");
  if (ending === "last_player") return `${winner} wins on turn ${turns}: every rival ${left}`;
  if (ending === "abandoned") return `No winner: every player had ${left} by turn ${turns}`;
  return winner === null ? `No winner after ${counted(turns, "turn")}` : `${winner} wins in ${counted(turns, "turn")}`;
}

/** @param {Listing} listing Gives its rules that differ from the server's own, and whether it allows hints. */
export function terms({ rules, hints }) {
  const changed = Object.entries(rules).map(([key, value]) => {
    const shown = Array.isArray(value) ? "other" : value === true ? "on" : value === false ? "off" : value;
    return `${key.replaceAll("_", " ")}: ${shown}`;
  });
  return hints ? [...changed, "hints allowed"] : changed;
}
