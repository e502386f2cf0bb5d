// The address says what to show: ?game=FILE, ?review=FILE, or the choice of a game.
import { openLobby } from "./lobby.js";
import { openReview } from "./review.js";
import { ask, notify } from "./server.js";
import { openTable } from "./table.js";

try {
  if (!location.search) {
    const query = new URLSearchParams((await ask("status")).home).toString();
    history.replaceState(null, "", `/?${query || "new"}`);
  }
  const { game, review, seat } = Object.fromEntries(new URLSearchParams(location.search));
  await (game ? openTable(game) : review ? openReview(review, seat) : openLobby());
} catch (error) {
  notify(error);
}
