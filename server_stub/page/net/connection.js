// The socket. It asks one question at a time, keeps within the server's rate, and comes back after a loss.

const PROTOCOL = 1;
const RETRY_MS = [250, 500, 1000, 2000];
const QUIET_MS = 15_000;

class Rejection extends Error {
  /**
   * @param {string} code The server's, or `lost`.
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
export function isRejection(error, ...codes) {
  return error instanceof Rejection && codes.includes(error.code);
}

/** @typedef {{request: object, answers: string[], resolve(reply: any): void, reject(error: Error): void}} Question */

export class Connection {
  /** @type {Replies["welcome"] | null} It is null while the server is away. */
  welcome = null;
  /** @type {(reply: Reply) => void} Hears every message. */
  onMessage = () => {};
  onClose = () => {};
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Question[]} The first has been sent, or is about to be. */
  #questions = [];
  #failures = 0;
  #heardAt = 0;
  #nextFreeAt = 0;
  #isProbing = false;

  /**
   * @param {string} key
   * @param {{opened(): void, lost(): void, paused(reason: string | null): void, refused(error: Rejection): void}} handlers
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
    socket.onmessage = ({ data }) => this.#hear(JSON.parse(data));
    socket.onclose = () => this.#retry();
  }

  #close() {
    if (this.#socket) this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket?.close();
    this.#socket = this.welcome = null;
    for (const question of this.#questions.splice(0)) question.reject(lost());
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
      else if (this.#questions.push({ request, answers, resolve, reject }) === 1) this.#sendNext();
    });
  }

  #sendNext() {
    const [question] = this.#questions;
    if (!question || !this.welcome) return;
    const { messages_a_second: rate, message_burst: burst } = this.welcome.limits;
    const gap = 1200 / Math.max(rate, 1);
    this.#nextFreeAt = Math.max(this.#nextFreeAt, performance.now() - (gap * burst) / 2) + gap;
    const send = () => this.#questions[0] === question && this.#socket?.send(JSON.stringify(question.request));
    const wait = this.#nextFreeAt - performance.now();
    if (wait > 0) setTimeout(send, wait);
    else send();
  }

  /** @param {Reply} reply */
  #hear(reply) {
    this.#heardAt = performance.now();
    const [question] = this.#questions;
    if (reply.type === "welcome") {
      [this.welcome, this.#failures, this.#nextFreeAt] = [reply, 0, 0];
      this.handlers.opened();
    } else if (reply.type === "error" && ["wrong_key", "wrong_protocol", "replaced"].includes(reply.code)) {
      this.#close();
      return this.handlers.refused(new Rejection(reply.code, reply.reason));
    } else if (reply.type === "paused" || reply.type === "resumed") {
      this.handlers.paused(reply.type === "paused" ? reply.reason : null);
    } else if (question && (reply.type === "error" || question.answers.includes(reply.type))) {
      this.#questions.shift();
      this.#sendNext();
      if (reply.type === "error") return question.reject(new Rejection(reply.code, reply.reason));
      question.resolve(reply);
    }
    this.onMessage(reply);
  }

  #retry() {
    this.#close();
    this.handlers.lost();
    setTimeout(() => this.open(), RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)]);
  }

  /** A browser is not told when the network merely goes silent. */
  async #probe() {
    if (!this.welcome || performance.now() - this.#heardAt < QUIET_MS) return;
    if (this.#isProbing) return this.#retry();
    if (this.#questions.length) return;
    this.#isProbing = true;
    await this.ask({ type: "list_games" }, "games").catch(() => {});
    this.#isProbing = false;
  }
}

function lost() {
  return new Rejection("lost", "the server cannot be reached");
}
