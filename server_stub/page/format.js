// Formats the short texts that several panels use.

const FORFEITS = { clock: "on the clock", error: "after an error", limit: "at a limit" };

/**
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} text */
export function sentence(text) {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.!?]$/.test(text) ? "" : "."}`;
}

/** @param {Refused} refused */
export function refusalText(refused) {
  return `Rule ${refused.rule}: ${refused.reason}.`;
}

/** @param {unknown} error */
export function errorText(error) {
  return sentence(error instanceof Error ? error.message : String(error));
}

/** @param {Cause | null | undefined} cause Why a player left the game. */
export function causeText(cause) {
  return cause && cause !== "resignation" ? `forfeited ${FORFEITS[cause]}` : "resigned";
}

/**
 * @param {{winner: string | null, turns: number, ending: string | null}} result
 * @param {{cause?: Cause | null}[]} players
 */
export function resultText({ winner, turns, ending }, players) {
  const left = [...new Set(players.filter(({ cause }) => cause).map(({ cause }) => causeText(cause)))].join(" or ");
  if (ending === "last_player") return `${winner} wins on turn ${turns}: every rival ${left}`;
  if (ending === "abandoned") return `No winner: every player had ${left} by turn ${turns}`;
  return winner === null ? `No winner after ${plural(turns, "turn")}` : `${winner} wins in ${plural(turns, "turn")}`;
}

/** @param {Listing} listing Its rules that differ from the server's own, and whether it allows hints. */
export function ruleChanges({ rules, hints }) {
  const changed = Object.entries(rules).map(([key, value]) => {
    const shown = Array.isArray(value) ? "other" : value === true ? "on" : value === false ? "off" : value;
    return `${key.replaceAll("_", " ")}: ${shown}`;
  });
  return hints ? [...changed, "hints allowed"] : changed;
}
