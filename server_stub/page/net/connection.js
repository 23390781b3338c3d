// The WebSocket. It sends one request at a time, keeps within the server's rate limit, and reconnects.

const PROTOCOL = 1;
const RETRY_MS = [250, 500, 1000, 2000];
const QUIET_MS = 15_000;

class ServerError extends Error {
  /**
   * @param {string} code The server's error code, or `lost`.
   * @param {string} reason
   */
  constructor(code, reason) {
    super(reason);
    this.code = code;
  }
}

/**
 * @param {unknown} error
 * @param {...string} codes
 */
export function hasCode(error, ...codes) {
  return error instanceof ServerError && codes.includes(error.code);
}

/** @typedef {{request: object, answers: string[], resolve(reply: any): void, reject(error: Error): void}} Call */

export class Connection {
  /** @type {Replies["welcome"] | null} Null while disconnected. */
  welcome = null;
  /** @type {(reply: Reply) => void} Called for every message. */
  onMessage = () => {};
  onClose = () => {};
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Call[]} The first has been sent, or is about to be. */
  #calls = [];
  #failures = 0;
  #receivedAt = 0;
  #nextFreeAt = 0;
  #isProbing = false;

  /**
   * @param {string} key
   * @param {{opened(): void, lost(): void, paused(reason: string | null): void, refused(error: ServerError): void}} handlers
   */
  constructor(key, handlers) {
    this.key = key;
    this.handlers = handlers;
    setInterval(() => this.#probe(), QUIET_MS / 3);
  }

  open() {
    const socket = new WebSocket(location.pathname);
    this.#socket = socket;
    socket.onopen = () => socket.send(JSON.stringify({ type: "hello", protocol: PROTOCOL, key: this.key }));
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#retry();
  }

  #close() {
    if (this.#socket) this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket?.close();
    this.#socket = this.welcome = null;
    for (const call of this.#calls.splice(0)) call.reject(lost());
    this.onClose();
  }

  /**
   * @template {keyof Replies} Answer
   * @param {{type: string} & Record<string, unknown>} request
   * @param {...Answer} answers The types of message that answer it.
   * @returns {Promise<Replies[Answer]>}
   */
  ask(request, ...answers) {
    return new Promise((resolve, reject) => {
      if (!this.welcome) reject(lost());
      else if (this.#calls.push({ request, answers, resolve, reject }) === 1) this.#sendNext();
    });
  }

  #sendNext() {
    const [call] = this.#calls;
    if (!call || !this.welcome) return;
    const { messages_a_second: rate, message_burst: burst } = this.welcome.limits;
    const gap = 1200 / Math.max(rate, 1);
    this.#nextFreeAt = Math.max(this.#nextFreeAt, performance.now() - (gap * burst) / 2) + gap;
    const send = () => this.#calls[0] === call && this.#socket?.send(JSON.stringify(call.request));
    const wait = this.#nextFreeAt - performance.now();
    if (wait > 0) setTimeout(send, wait);
    else send();
  }

  /** @param {Reply} reply */
  #receive(reply) {
    this.#receivedAt = performance.now();
    const [call] = this.#calls;
    if (reply.type === "welcome") {
      [this.welcome, this.#failures, this.#nextFreeAt] = [reply, 0, 0];
      this.handlers.opened();
    } else if (reply.type === "error" && ["wrong_key", "wrong_protocol", "replaced"].includes(reply.code)) {
      this.#close();
      return this.handlers.refused(new ServerError(reply.code, reply.reason));
    } else if (reply.type === "paused" || reply.type === "resumed") {
      this.handlers.paused(reply.type === "paused" ? reply.reason : null);
    } else if (call && (reply.type === "error" || call.answers.includes(reply.type))) {
      this.#calls.shift();
      this.#sendNext();
      if (reply.type === "error") return call.reject(new ServerError(reply.code, reply.reason));
      call.resolve(reply);
    }
    this.onMessage(reply);
  }

  #retry() {
    this.#close();
    this.handlers.lost();
    setTimeout(() => this.open(), RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)]);
  }

  /** A keep-alive, since a browser is not told when the network goes silent. */
  async #probe() {
    if (!this.welcome || performance.now() - this.#receivedAt < QUIET_MS) return;
    if (this.#isProbing) return this.#retry();
    if (this.#calls.length) return;
    this.#isProbing = true;
    await this.ask({ type: "list_games" }, "games").catch(() => {});
    this.#isProbing = false;
  }
}

function lost() {
  return new ServerError("lost", "the server cannot be reached");
}
