// The chats: their documents, their turns, and which is open.

import * as api from "../api.js";
import { ApiError } from "../http.js";
import { Store, tabStorage } from "../store.js";
import { showError, toast } from "../ui/notices.js";
import { library } from "./library.js";

const CUT_OFF = "The connection was lost before the answer was complete. Ask again.";

/** One chat: its documents and its turns. It is saved on the server with its first question. */
class Chat extends Store {
  #selected;
  #saving = Promise.resolve();
  #answering = null;

  /** A turn is `{question, events, status}`; status is answering, done, stopped or failed. */
  constructor({ id = null, title = "", document_ids = [], messages = [], grid_id = null } = {}) {
    super();
    this.id = id;
    this.title = title;
    this.gridId = grid_id;
    this.#selected = document_ids;
    this.turns = turnsOf(messages);
    /** The question being typed, kept while the user looks at another chat. */
    this.draft = "";
  }

  /** The selected documents that are still in the library. */
  get documentIds() {
    return this.#selected.filter((id) => library.get(id));
  }

  get answering() {
    return this.#answering !== null;
  }

  attach(id) {
    if (!this.#selected.includes(id)) this.select([...this.documentIds, id]);
  }

  detach(id) {
    this.select(this.documentIds.filter((other) => other !== id));
  }

  select(ids) {
    const before = this.#selected;
    this.#selected = ids;
    this.notify();
    this.#saving = this.#saving
      .then(() => this.id && api.changeChat(this.id, { document_ids: ids }))
      .catch((error) => {
        if (this.#selected === ids) this.#selected = before;
        this.notify();
        showError(error);
      });
  }

  /** Takes in what was asked and selected elsewhere. What is going on here comes first. */
  async catchUp() {
    const selected = this.#selected;
    await this.#saving;
    const saved = await api.getChat(this.id);
    if (this.answering) return;
    if (selected === this.#selected) this.#selected = saved.document_ids;
    let previous = null;
    for (const turn of turnsOf(saved.messages)) previous = this.#merge(turn, previous);
    this.notify();
  }

  /** A turn that was asked here learns its id now. Another appears once it has its answer. */
  #merge(saved, previous) {
    const isAskedHere = (turn) => !turn.id && !turn.isUnsent && turn.question === saved.question;
    const own = this.turns.find(({ id }) => id === saved.id) ?? this.turns.find(isAskedHere);
    if (own) Object.assign(own, own.events.length ? { id: saved.id } : saved);
    else if (saved.isAnswered) this.turns.splice(this.turns.indexOf(previous) + 1, 0, saved);
    return own ?? (saved.isAnswered ? saved : previous);
  }

  /** `operation` says what to do with it, after a wrong plan. */
  async ask(question, operation) {
    const turn = { question, events: [], status: "answering" };
    this.turns.push(turn);
    this.#answering = new AbortController();
    const { signal } = this.#answering;
    this.notify();
    try {
      await this.#prepare(signal);
      for await (const event of api.ask(this.id, question, operation, signal)) {
        turn.events.push(event);
        this.notify();
      }
      const last = turn.events.at(-1)?.event;
      if (last !== "done" && last !== "error") throw new ApiError(CUT_OFF);
      turn.status = last === "done" ? "done" : "failed";
    } catch (error) {
      turn.status = signal.aborted ? "stopped" : "failed";
      turn.isUnsent = !signal.aborted && !turn.events.length;
      const detail = error instanceof ApiError ? error.message : CUT_OFF;
      if (!signal.aborted) turn.events.push({ event: "error", data: { detail } });
    }
    this.#answering = null;
    this.notify();
  }

  stop() {
    this.#answering?.abort();
  }

  /** Waits until the server knows the chat and every file that was dropped into it. */
  async #prepare(signal) {
    const stopped = new Promise((resolve) => signal.addEventListener("abort", resolve));
    await Promise.race([library.uploaded(), stopped]);
    signal.throwIfAborted();
    await this.#saving;
    if (this.id) return;
    const selected = this.#selected;
    this.id = (await api.createChat(this.documentIds)).id;
    if (selected !== this.#selected) this.select(this.documentIds);
    this.notify();
  }
}

function turnsOf(messages) {
  const turns = [];
  for (const { id, role, text, status, events } of messages) {
    if (role === "user") turns.push({ id, question: text, events: [], status: "stopped" });
    else Object.assign(turns.at(-1), { events, status, isAnswered: true });
  }
  return turns;
}

/** The chat history, and which chat is open. */
class Chats extends Store {
  /** Chats opened on this page. They are kept, so that an answer goes on while another is read. */
  #opened = new Map();
  #blank = this.#watch(new Chat({ document_ids: tabStorage.get("selectedDocuments")?.split(" ") }));
  #outdated = new WeakSet();
  #next = null;
  #loads = 0;
  /** Whether the open chat was busy answering when it should have caught up. */
  #isBehind = false;
  /** `{id, title, updated_at}`, most recent first. */
  items = [];
  current = this.#blank;
  /** The id of the chat that is being fetched. */
  opening = null;

  get hasMore() {
    return Boolean(this.#next);
  }

  /** Lists as many chats as before, or `more`. Resolves to whether this list is the one shown. */
  async load({ more = false } = {}) {
    const load = ++this.#loads;
    const items = more ? [...this.items] : [];
    let next = more ? this.#next : null;
    try {
      do {
        const page = await api.listChats(next);
        items.push(...page.items);
        next = page.next;
      } while (next && items.length < this.items.length);
    } catch (error) {
      return showError(error);
    }
    if (load !== this.#loads) return false;
    [this.items, this.#next] = [items, next];
    for (const { id, title } of items) this.#retitle(id, title);
    this.notify();
    return true;
  }

  /** Fetches what has changed in another tab: the list, and the open chat. */
  async refresh() {
    const chat = this.current;
    const wasSaved = Boolean(chat.id);
    const isListed = await this.load();
    if (!wasSaved) return;
    if (isListed && !this.hasMore && !this.#item(chat.id)) this.#onDeletedElsewhere(chat);
    else await this.#catchUp(chat);
  }

  /** Opens a saved chat, or the blank one if `id` is null or cannot be fetched. */
  async open(id) {
    this.opening = id;
    const known = this.#opened.get(id);
    if (id && (!known || (this.#outdated.has(known) && !known.answering))) {
      this.notify();
      try {
        const chat = this.#watch(new Chat(await api.getChat(id)));
        chat.draft = known?.draft ?? "";
        this.#opened.set(id, chat);
      } catch (error) {
        showError(error);
      }
      if (this.opening !== id) return;
    }
    this.opening = null;
    this.current = this.#opened.get(id) ?? this.#blank;
    this.notify();
    if (this.current === known) this.#catchUp(known);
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
    this.#forget(id);
  }

  async #catchUp(chat) {
    try {
      if (!chat.answering) await chat.catchUp();
      this.#isBehind ||= chat.answering;
    } catch (error) {
      if (error.status === 404) this.#onDeletedElsewhere(chat);
      else showError(error);
    }
  }

  /** It was deleted elsewhere. A half-typed question moves to the new chat, with its documents. */
  #onDeletedElsewhere(chat) {
    if (!this.#opened.has(chat.id)) return;
    if (chat === this.current) toast("The chat that was open has been deleted.");
    if (chat.draft && !this.#blank.draft) {
      this.#blank.draft = chat.draft;
      this.#blank.select(chat.documentIds);
    }
    this.#forget(chat.id);
  }

  #item(id) {
    return this.items.find((item) => item.id === id);
  }

  #forget(id) {
    this.#opened.delete(id);
    this.items = this.items.filter((item) => item.id !== id);
    if (this.current.id === id) this.current = this.#blank;
    this.notify();
  }

  #retitle(id, title) {
    for (const titled of [this.#opened.get(id), this.#item(id)]) {
      if (titled) titled.title = title;
    }
  }

  #watch(chat) {
    let listed = null;
    chat.subscribe(() => {
      if (chat === this.#blank && chat.id) {
        this.#opened.set(chat.id, chat);
        this.#blank = this.#watch(new Chat());
        tabStorage.set("selectedDocuments", null);
      }
      if (chat === this.#blank) tabStorage.set("selectedDocuments", chat.documentIds.join(" "));
      if (this.#isBehind && chat === this.current && chat.id && !chat.answering) {
        this.#isBehind = false;
        this.#catchUp(chat);
      }
      // By an answer's first event the server has named the chat and moved it to the top.
      const turn = chat.turns.at(-1);
      if (chat.id && turn && !turn.id && turn !== listed && (turn.events.length || !chat.answering)) {
        listed = turn;
        this.load();
      }
      this.notify();
    });
    return chat;
  }
}

export const chats = new Chats();
