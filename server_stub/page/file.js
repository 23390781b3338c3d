// The page of a replay file, which holds its whole game.

import { showNotice } from "./dom.js";
import { Film } from "./film.js";
import { GameScreen } from "./screen.js";
import { complaint } from "./words.js";

/** @returns {Promise<{setting: Setting, frames: Frame[], reviews: Record<number, Lesson[]>}>} */
function unpack() {
  const packed = atob(document.getElementById("recording")?.textContent ?? "");
  const bytes = new Uint8Array(packed.length).map((_, index) => packed.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function show() {
  const { setting, frames, reviews } = await unpack();
  const film = new Film(setting);
  film.record(0, frames);
  const screen = new GameScreen(film, null, async (seat) => {
    if (reviews[seat]) return reviews[seat];
    throw new Error(
      `this file holds no review of ${setting.seats[seat].name}. Write it with: replay LOG --html FILE --review PLAYER`,
    );
  });
  screen.tools.append(screen.linkButton());
  screen.arrangeForReplay();
  if (!screen.transport.followLink()) screen.playback.skipToEnd();
  const [reviewed] = Object.keys(reviews);
  if (reviewed) {
    screen.review.choice.value = reviewed;
    await screen.showReview();
  }
}

show().catch((error) => showNotice(`This replay cannot be shown. ${complaint(error)}`));
