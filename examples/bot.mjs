// A bot in JavaScript, written from docs/protocol.md alone. It knows no rule and no geometry:
// it asks the server for its legal actions and ranks them.
//
//   node examples/bot.mjs ws://127.0.0.1:8765/ [BOT...]      (Node 20 needs --experimental-websocket)
//
// With bots named, it plays against the server's own. Otherwise it joins a waiting game with the server's rules.

import { randomUUID } from "node:crypto";

const [url = "ws://127.0.0.1:8765/", ...bots] = process.argv.slice(2);
const key = process.env.CRAYONRAILS_KEY ?? "";
const join = { type: "join", name: "javascript", bot: "bot.mjs", token: randomUUID() };
if (bots.length) join.setup = { bots };

const RETRIES = 60;
let retriesLeft = 0;
let finished = false;
let seat, cities, position;

// Higher is better. Ending the turn scores 0, so nothing below that is ever played.
function score(action) {
  const me = position.players[seat];
  const isWanted = (good) => me.hand.flat().some((demand) => demand.good === good);
  const reachesCity = () => cities.has(String(action.path.at(-1)));
  switch (action.type) {
    case "deliver":
      return 100 + me.hand[action.card][action.demand].payout;
    case "pick_up":
      return isWanted(action.good) && !me.loads.includes(action.good) ? 50 : -1;
    case "drop":
      return isWanted(action.good) ? -1 : 60;
    case "place":
      return 40 + Math.random();
    case "move":
      return (reachesCity() ? 30 : 20) + Math.random();
    case "build":
      return me.cash > 10 ? (reachesCity() ? 15 : 10) + Math.random() : -1;
    case "end_turn":
      return 0;
    default:
      return -1;
  }
}

function onMessage(message, send) {
  switch (message.type) {
    case "welcome":
      retriesLeft = RETRIES;
      return send(join);
    case "waiting":
      return console.error(`game ${message.listing.game} waits for players`);
    case "paused":
      return console.error(`the game is paused: ${JSON.stringify(message.reason)}`);
    case "state":
      join.game = message.game; // From now on, the same join returns to this seat.
      seat = message.seat;
      cities = new Set(message.board.cities.map((city) => String(city.at)));
    // falls through
    case "update":
      position = message.position;
      if (position.turn.seat === seat && !position.ending) send({ type: "list_actions" });
      return;
    case "legal_actions": {
      const ranked = message.actions.map((action) => [score(action), action]).sort(([a], [b]) => b - a);
      if (ranked.length) send({ type: "act", step: message.step, action: ranked[0][1] });
      return;
    }
    case "over":
      console.log(JSON.stringify(message.result));
      finished = true;
      return;
    case "error":
      if (["stale_step", "out_of_turn"].includes(message.code)) return;
      console.error(`error: ${JSON.stringify(message.reason)}`);
      process.exit(1);
  }
}

function connect() {
  const socket = new WebSocket(url);
  const send = (message) => socket.send(JSON.stringify(message));
  socket.onopen = () => send({ type: "hello", protocol: 1, key });
  socket.onmessage = ({ data }) => {
    if (finished) return;
    onMessage(JSON.parse(data), send);
    if (finished) socket.close();
  };
  // A failure may fire either event, or both.
  socket.onclose = socket.onerror = () => {
    socket.onclose = socket.onerror = null;
    if (finished) return;
    if (retriesLeft-- > 0) return setTimeout(connect, 1000);
    console.error(`error: no server answers at ${url}`);
    process.exitCode = 1;
  };
}

connect();
