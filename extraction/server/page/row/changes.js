// The requests that change a row. They go one at a time, each on the version that the last one made.

import { get, post } from "../base/api.js";
import { same } from "../base/dom.js";

export class Changes {
  #queue = Promise.resolve();
  #reloads = 0;
  #surprises = 0;

  constructor(row) {
    this.row = row;
  }

  /** Resolves when every change asked for so far has been answered. */
  get settled() {
    return this.#queue;
  }

  /**
   * Do `work` after the changes before it, unless the row is no longer what the person had in mind: then `skipped`.
   * Someone else's version outdates everything. A refusal, or a value that changed by itself, outdates all but
   * a change that is `typed`, which vouches for nothing else.
   */
  inTurn({ work, refused, skipped, typed = false }) {
    const [reloads, surprises] = [this.#reloads, this.#surprises];
    const turn = this.#queue.then(async () => {
      if (reloads !== this.#reloads || (!typed && surprises !== this.#surprises)) return skipped();
      try {
        await work();
      } catch (error) {
        this.#surprises += 1;
        await refused(error);
      }
    });
    this.#queue = turn.catch(() => null);
    return turn;
  }

  /** From within a turn. Resolves with the columns whose values changed though the person did not set them. */
  async send(operation, body) {
    const before = this.row;
    this.row = await post(`/rows/${before.id}/${operation}`, { ...body, seen: before.version });
    const set = operation === "corrections" ? body.column : null;
    const differs = (name) => name !== set && !same(before.values[name], this.row.values[name]);
    const others = Object.keys(this.row.values).filter(differs);
    if (others.length) this.#surprises += 1;
    return others;
  }

  /** From within a turn: take the row as it now stands on the server. */
  async reload() {
    this.row = await get(`/rows/${this.row.id}`);
    this.#reloads += 1;
  }
}
