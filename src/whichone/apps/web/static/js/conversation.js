// One person's talk about one scene.

import * as api from "./api.js";
import * as log from "./log.js";
import { graspCaption, marksOf } from "./marks.js";
import * as stage from "./stage.js";
import { showTrace } from "./trace.js";
import { refreshWords } from "./words.js";

export class Conversation {
  #scene;
  #latest = null;
  #ended = false;
  /** Lines that are typed ahead are said in order. */
  #turns = Promise.resolve();

  constructor(scene, suggestions) {
    this.#scene = scene;
    log.clear();
    showTrace();
    stage.mark(new Map());
    log.robot(scene.objects.length ? "Which object do you mean?" : "I see no objects here.");
    log.offer(suggestions, (text) => this.say(text));
  }

  get isAsking() {
    return Boolean(this.#latest?.result.question);
  }

  say(text) {
    this.#enqueue(text, { text });
  }

  pointAt(thing) {
    this.#enqueue(`This one (object ${thing.id})`, { object_id: thing.id });
  }

  /** Replies that are still on their way will not be shown. */
  end() {
    this.#ended = true;
  }

  #enqueue(shown, line) {
    this.#turns = this.#turns.then(() => this.#ended || this.#take(shown, line));
  }

  async #take(shown, line) {
    log.person(shown);
    log.setThinking(true);
    try {
      const turn = await api.say(this.#scene, { ...line, afresh: this.#latest === null });
      await this.#outlineAdded(marksOf(turn));
      if (this.#ended) return;
      this.#show(turn);
      if (!turn.answer && turn.result.object) await this.#showGrasp(turn.result.object);
      refreshWords(); // a sentence may teach
    } catch (error) {
      if (this.#ended) return;
      log.setThinking(false);
      log.robot(error.message, "error");
    }
  }

  /** A sentence may be about a fixture, or make the server find a further object. */
  async #outlineAdded(marks) {
    if ([...marks.keys()].every(stage.isOutlined)) return;
    const { objects, fixtures } = await api.refreshed(this.#scene);
    if (!this.#ended) stage.outline([...objects, ...fixtures.filter(({ id }) => marks.has(id))]);
  }

  #show(turn) {
    const { message, result, answer } = (this.#latest = turn);
    log.setThinking(false);
    log.robot(message, answer ? "" : statusOf(result), planText(result.plan));
    log.offer(result.question?.options ?? [], (text) => this.say(text));
    showTrace(result.trace);
    stage.mark(marksOf(turn), result.question ? "Click the object that you mean, or answer in words." : undefined);
  }

  async #showGrasp(thing) {
    if (!this.#scene.has_depth) return stage.showGrasp([], "No grasp: that needs a frame with depth.");
    const grasps = await api.grasps(this.#scene, thing);
    if (!this.#ended) stage.showGrasp(grasps.outlines_px[0] ?? [], graspCaption(grasps));
  }
}

function statusOf(result) {
  return ["prohibited", "cancelled"].find((flag) => result[flag]) ?? result.status;
}

function planText(plan) {
  const stepText = (step) => [step.verb.replaceAll("_", " "), step.destination?.text, step.part && `(${step.part})`];
  if (plan.length === 1) return `action: ${stepText(plan[0]).filter(Boolean).join(" ")}`;
  return plan.map((step, at) => [`${at + 1}. #${step.object_id}`, ...stepText(step)].filter(Boolean).join(" ")).join("; ");
}
