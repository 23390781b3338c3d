// Entry point of a replay file, which holds its whole game.

import { showNotice } from "./dom.js";
import { errorText } from "./format.js";
import { GameHistory } from "./history.js";
import { GameScreen } from "./screen.js";

/** @returns {Promise<{setting: Setting, frames: Frame[], reviews: Record<number, Lesson[]>}>} */
function unpack() {
  const packed = atob(document.getElementById("recording")?.textContent ?? "");
  const bytes = new Uint8Array(packed.length).map((_, index) => packed.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function show() {
  const { setting, frames, reviews } = await unpack();
  const history = new GameHistory(setting);
  history.record(0, frames);
  const screen = new GameScreen(history, null, async (seat) => {
    if (reviews[seat]) return reviews[seat];
    const { name } = setting.seats[seat];
    throw new Error(`this file holds no review of ${name}. Write it with: replay LOG --html FILE --review PLAYER`);
  });
  screen.tools.append(screen.linkButton());
  screen.arrangeForReplay();
  if (!screen.bar.followLink()) screen.playback.skipToEnd();
  const [reviewed] = Object.keys(reviews);
  if (reviewed) {
    screen.review.choice.value = reviewed;
    await screen.showReview();
  }
}

show().catch((error) => showNotice(`This replay cannot be shown. ${errorText(error)}`));
