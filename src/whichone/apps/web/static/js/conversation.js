// One person's talk about one scene. Its requests go one at a time, so that the page shows one frame's answers.

import * as api from "./api.js";
import * as log from "./log.js";
import { drawingOf, NO_DRAWING, questionOf, stepsOf } from "./marks.js";
import { isNamed, nameOf, setNames } from "./names.js";
import * as stage from "./stage.js";
import { showTrace } from "./trace.js";
import { wordsMayHaveChanged } from "./words.js";

const NO_DEPTH = { ranked: [], outlines_px: [], explanation: "that needs a frame with depth" };

const thingsOf = (scene) => [...scene.objects, ...scene.fixtures];

export class Conversation {
  #scene;
  #onGone;
  /** The number of the scene's last turn that was shown, and whether that was before this conversation. */
  #seen;
  #afresh;
  #turn = null;
  #jobs = Promise.resolve();
  #waiting = new AbortController();
  #unanswered = 0;
  #ended = false;

  /** `onGone` hears if the server has dropped the scene. The last argument is what `toJSON` gave, to go on from there. */
  constructor(scene, { suggestions, onGone }, { seen = 0, afresh = true, lines } = {}) {
    this.#scene = scene;
    this.#onGone = onGone;
    this.#seen = seen;
    this.#afresh = afresh;
    showTrace();
    stage.draw(NO_DRAWING);
    log.reset(lines);
    if (!lines) log.robot(scene.objects.length || scene.live ? "Which object do you mean?" : "I see no objects here.");
    if (afresh) log.offer(suggestions, (text) => this.say(text));
    this.#enqueue((signal) => this.#name(signal));
    if (lines) this.catchUp();
  }

  get scene() {
    return this.#scene;
  }

  get isAsking() {
    return Boolean(questionOf(this.#turn));
  }

  toJSON() {
    return { seen: this.#seen, afresh: this.#afresh, lines: log.lines() };
  }

  say(text) {
    this.#submit(text, { text });
  }

  pointAt({ id }) {
    if (this.#unanswered) return; // a double tap
    this.#submit(`This one (the ${nameOf(id)})`, { object_id: id });
  }

  /** Show what the server holds, which includes a reply that a reload or a break in the network has lost. */
  catchUp() {
    this.#enqueue(async (signal) => {
      await this.#name(signal);
      const turn = await api.latestTurn(this.#scene, signal);
      if (turn.number > this.#seen || !this.#afresh) await this.#show(turn, signal);
    });
  }

  /** Move a live scene on. The picture and all that is drawn on it change together. */
  nextFrame() {
    return this.#enqueue(async (signal) => {
      const scene = await api.nextFrame(this.#scene, signal);
      const isStill = JSON.stringify(scene) === JSON.stringify(this.#scene);
      const turn = !isStill && this.#turn && (await api.latestTurn(scene, signal));
      const details = turn && (await this.#detailsOf(turn, signal));
      const pictureUrl = await api.picture(scene, signal);
      await this.#name(signal, scene);
      signal.throwIfAborted();
      stage.showScene((this.#scene = scene), pictureUrl);
      if (!turn) return;
      const [asked, now] = [this.#turn.result, turn.result];
      const isLost = now.objects.length < asked.objects.length || now.plan.length < asked.plan.length;
      stage.draw({ ...drawingOf(turn, details), ...(isLost && { caption: "An object of the request is out of view." }) });
    });
  }

  /** Stop waiting for the server. Lines that were typed ahead are not sent. */
  cancel() {
    this.#waiting.abort();
    this.#waiting = new AbortController();
  }

  /** Replies that are still on their way will not be shown. */
  end() {
    this.#ended = true;
    this.#waiting.abort();
  }

  /** A failure is for the caller to show, if anyone waits for the job. */
  #enqueue(job) {
    const { signal } = this.#waiting;
    const done = this.#jobs.then(() => this.#ended || job(signal));
    this.#jobs = done.catch((error) => error.isSceneGone && !this.#ended && this.#onGone(error));
    return done;
  }

  async #submit(shown, line) {
    log.person(shown);
    log.setThinking(++this.#unanswered);
    await this.#enqueue((signal) => this.#send(line, signal));
    if (this.#ended) return;
    log.setThinking(--this.#unanswered);
    log.reveal();
  }

  async #send(line, signal) {
    try {
      await this.#show(await api.say(this.#scene, { ...line, afresh: this.#afresh, after: this.#seen }, signal), signal);
      wordsMayHaveChanged(); // a sentence may teach
    } catch (error) {
      if (this.#ended) return;
      log.robot(signal.aborted ? "You stopped waiting for the reply." : error.message, "error");
      this.#offerAnswers();
      if (line.text) log.giveBack(line.text);
      if (error.isSceneGone) this.#onGone(error);
    }
  }

  async #show(turn, signal) {
    await this.#outlineAdded(turn, signal);
    const details = await this.#detailsOf(turn, signal);
    signal.throwIfAborted();
    const { number, message, result, answer } = (this.#turn = turn);
    if (number > this.#seen) log.robot(message, answer ? "" : statusOf(result), stepsOf(turn, details));
    this.#seen = number;
    this.#afresh = false;
    this.#offerAnswers();
    showTrace(result.trace);
    stage.draw(drawingOf(turn, details));
  }

  #offerAnswers() {
    log.offer(questionOf(this.#turn)?.options ?? [], (text) => this.say(text));
  }

  /** A sentence may make the server find a further object or fixture. */
  async #outlineAdded({ result }, signal) {
    const known = new Set(thingsOf(this.#scene).map(({ id }) => id));
    const things = [...result.candidates.map(({ object }) => object), ...result.fixtures];
    if (!things.every(({ id }) => known.has(id))) stage.showScene((this.#scene = await api.refreshed(this.#scene, signal)));
    await this.#name(signal);
  }

  async #name(signal, scene = this.#scene) {
    if (thingsOf(scene).every(({ id }) => isNamed(id))) return;
    setNames(await api.names(scene, signal));
    stage.draw();
  }

  async #detailsOf({ result, answer }, signal) {
    if (answer || !result.object) return {};
    const puts = result.plan.some((step) => step.destination);
    return {
      placements: puts ? await api.placements(this.#scene, signal) : [],
      grasps: this.#scene.has_depth ? await api.grasps(this.#scene, result.object, signal) : NO_DEPTH,
    };
  }
}

function statusOf(result) {
  return ["prohibited", "cancelled"].find((flag) => result[flag]) ?? result.status;
}
