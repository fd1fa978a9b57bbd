// The conversation of the Ask page. It outlives the page, so a reader can follow a citation while the model works.

import { cancelled, send } from "../../lib/api.js";

/** @typedef {{label: string, role: string, lab_model: boolean}} Subject */
/**
 * @typedef {object} Turn
 * @property {string} question
 * @property {import("./step.js").Step[]} steps
 * @property {{answer?: import("./answer.js").Answer, error?: string, stopped?: boolean}} [outcome] absent while the model works
 */

/** As many as the server takes. */
const remembered = 20;

/** Fires "change" whenever its turns do. */
export class Conversation extends EventTarget {
  /** @type {Turn[]} */
  turns = [];
  draft = "";
  #asking = new AbortController();

  /** @param {Subject} subject */
  constructor(subject) {
    super();
    this.subject = subject;
  }

  get busy() {
    return this.turns.some((turn) => !turn.outcome);
  }

  /** @param {string} question */
  async ask(question) {
    const earlier = this.turns.flatMap(({ question: asked, outcome }) =>
      (outcome?.answer && !outcome.answer.failure ? [{ question: asked, answer: outcome.answer.answer }] : [])).slice(-remembered);
    /** @type {Turn} */
    const turn = { question, steps: [] };
    this.turns.push(turn);
    this.#asking = new AbortController();
    this.#changed();
    try {
      for await (const event of jsonLines(await send("POST", "api/ask", { ...this.subject, question, earlier }, this.#asking.signal))) {
        if (event.step) turn.steps.push(event.step);
        else if (event.answer || event.error) turn.outcome = event;
        this.#changed();
      }
    } catch (error) {
      if (cancelled(error)) turn.outcome ??= { stopped: true };
      else if (!(error instanceof TypeError)) turn.outcome ??= { error: /** @type {Error} */ (error).message };
    }
    turn.outcome ??= { error: "The connection to Kerf ended before the answer came." };
    this.#changed();
  }

  stop() {
    this.#asking.abort();
  }

  clear() {
    this.stop();
    this.turns = [];
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}

/** @type {{key: string, conversation: Conversation} | undefined} */
let held;

/**
 * The conversation so far, or a new one if the subject has changed or the case was ingested again.
 * @param {Subject} subject @param {string} ingested
 */
export function conversationAbout(subject, ingested) {
  const key = JSON.stringify([subject, ingested]);
  if (held?.key !== key) {
    held?.conversation.stop();
    held = { key, conversation: new Conversation(subject) };
  }
  return held.conversation;
}

/** @param {Response} response */
async function* jsonLines(response) {
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines.map((line) => JSON.parse(line));
  }
}
