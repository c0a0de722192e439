// What is remembered about the user, and whether memory is on.

import * as api from "../api.js";
import { Store } from "./store.js";

export class Memories extends Store {
  items = [];
  enabled = true;

  async load() {
    const [items, { enabled }] = await Promise.all([api.listMemories(), api.getMemorySettings()]);
    Object.assign(this, { items, enabled });
    this.notify();
  }

  add(text) {
    return this.#after(api.addMemory(text));
  }

  edit(id, text) {
    return this.#after(api.editMemory(id, text));
  }

  delete(id) {
    return this.#after(api.deleteMemory(id));
  }

  clear() {
    return this.#after(api.clearMemories());
  }

  compact() {
    return this.#after(api.compactMemories());
  }

  switch(enabled) {
    return this.#after(api.setMemorySettings({ enabled }));
  }

  /** Reloads after a refusal too: a chat in another tab may have replaced the memory. */
  async #after(change) {
    try {
      return await change;
    } finally {
      await this.load();
    }
  }
}
