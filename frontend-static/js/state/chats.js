// The chat history, and which chat is open.

import * as api from "../api.js";
import { Chat } from "./chat.js";
import { notifyProblem } from "./problems.js";
import { Store } from "./store.js";

class Chats extends Store {
  /** Chats opened on this page. They are kept, so that an answer goes on while another is read. */
  #opened = new Map();
  #blank = this.#watch(new Chat());
  #outdated = new WeakSet();
  #next = null;
  /** `{id, title, updated_at}`, most recent first. */
  items = [];
  current = this.#blank;
  /** The id of the chat that is being fetched. */
  opening = null;

  get hasMore() {
    return Boolean(this.#next);
  }

  async load({ more = false } = {}) {
    try {
      const page = await api.listChats(more ? this.#next : null);
      this.items = more ? [...this.items, ...page.items] : page.items;
      this.#next = page.next;
      for (const { id, title } of page.items) this.#retitle(id, title);
      this.notify();
    } catch (error) {
      notifyProblem(error);
    }
  }

  /** Opens a saved chat, or the blank one if `id` is null or cannot be fetched. */
  async open(id) {
    this.opening = id;
    const known = this.#opened.get(id);
    if (id && (!known || (this.#outdated.has(known) && !known.answering))) {
      try {
        const chat = this.#watch(new Chat(await api.getChat(id)));
        chat.draft = known?.draft ?? "";
        this.#opened.set(id, chat);
      } catch (error) {
        notifyProblem(error);
      }
      if (this.opening !== id) return;
    }
    this.opening = null;
    this.current = this.#opened.get(id) ?? this.#blank;
    this.notify();
  }

  /** Saved answers have changed, so each chat is fetched again when it is next opened. */
  outdate() {
    for (const chat of this.#opened.values()) this.#outdated.add(chat);
  }

  async rename(id, title) {
    await api.changeChat(id, { title });
    this.#retitle(id, title);
    this.notify();
  }

  async delete(id) {
    this.#opened.get(id)?.stop();
    await api.deleteChat(id);
    this.#opened.delete(id);
    this.items = this.items.filter((item) => item.id !== id);
    if (this.current.id === id) this.current = this.#blank;
    this.notify();
  }

  #retitle(id, title) {
    for (const titled of [this.#opened.get(id), this.items.find((item) => item.id === id)]) {
      if (titled) titled.title = title;
    }
  }

  #watch(chat) {
    let listed = null;
    chat.subscribe(() => {
      if (chat === this.#blank && chat.id) {
        this.#opened.set(chat.id, chat);
        this.#blank = this.#watch(new Chat());
      }
      // By an answer's first event the server has named the chat and moved it to the top.
      const turn = chat.turns.at(-1);
      if (chat.id && turn && turn !== listed && (turn.events.length || !chat.answering)) {
        listed = turn;
        this.load();
      }
      this.notify();
    });
    return chat;
  }
}

export const chats = new Chats();
