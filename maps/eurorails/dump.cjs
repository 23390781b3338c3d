// Prints the board of the copy of the game in the folder given, as JSON for importer.py.
// The deck and the event areas are made inside server.js, which exports neither. So that file is run with every
// module but the game's logic replaced by one that does nothing: it opens no port and needs no `npm install`.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const vm = require("node:vm");

const folder = path.resolve(process.argv[2]);
const logic = require(path.join(folder, "shared", "game-logic.js"));
const inert = new Proxy(function () {}, {
  get: (_, key) => (key === Symbol.toPrimitive ? () => "" : inert),
  apply: () => inert,
  construct: () => inert,
});
const server = vm.createContext({
  require: (name) => (name.endsWith("game-logic") ? logic : inert),
  process: { env: {} },
  __dirname: folder,
  module: {},
  console: inert,
  setInterval: inert,
});
// A fixed random stream makes the sample of cards, and so the board file, the same each time.
vm.runInContext("{ let x = 1; Math.random = () => (x = (x * 48271) % 2147483647) / 2147483647; }", server);
vm.runInContext(fs.readFileSync(path.join(folder, "server.js"), "utf8"), server);
const game = server.createGameState([]);

const link = (from, to) => ({
  to: to.id,
  price: logic.getMileppostCost(from, to),
  rivers: Object.keys(logic.RIVERS).filter((name) => logic.crossesRiver(from.x, from.y, to.x, to.y, logic.RIVERS[name])),
});
console.log(
  JSON.stringify({
    mileposts: game.mileposts.map((at) => ({
      x: at.x,
      y: at.y,
      terrain: at.terrain,
      coastDistance: game.coastDistance[at.id],
      links: at.neighbors.map((id) => link(at, game.mileposts[id])),
    })),
    cities: Object.entries(logic.CITIES).map(([name, city]) => ({
      name,
      at: game.cityToMilepost[name],
      size: city.type,
      goods: city.goods,
    })),
    chips: Object.fromEntries(Object.entries(logic.GOODS).map(([name, good]) => [name, good.chips])),
    ferries: game.ferryConnections,
    cards: game.demandCardDeck.filter((card) => card.type === "demand"),
    events: logic.EVENT_CARDS.map((card) => ({
      ...card,
      zone: game.eventZones[card.id],
      closesFerries: logic.isGaleBlockingFerry({ ...game, activeEvents: [{ card }] }, ...(game.eventZones[card.id] ?? [])),
    })),
  }),
);
