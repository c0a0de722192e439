// The user's documents and folders, and the files on their way to becoming documents.

import * as api from "../api.js";
import { ApiError, sleep } from "../http.js";
import { Store, tabStorage } from "../store.js";
import { compareNames } from "../ui/format.js";
import { showError } from "../ui/notices.js";

// Often enough for a progress bar to look alive; slowly while the server is away.
const POLL_MS = 700;
const POLL_AFTER_FAILURE_MS = 5000;
// Documents are indexed oldest first, so only the front of the queue changes.
const POLLED_AT_ONCE = 8;
// How soon the page hears of what `abreast watch` has done.
const WATCHED_POLL_MS = 4000;
// Sending the same bytes again cannot mend these: no such folder, too large, or not valid.
const FINAL_STATUSES = [404, 413, 422];

const folderKey = (name) => name.normalize().trim().toLowerCase();

/** The folders that group the documents, and which of them the sidebar shows. */
class Folders extends Store {
  #folders = new Map();
  #shownId = tabStorage.get("shownFolder");

  /** `{id, name, document_ids, watched, version}`, by name. */
  get all() {
    return [...this.#folders.values()].sort((a, b) => compareNames(a.name, b.name));
  }

  /** Undefined while the sidebar shows the whole library. */
  get shown() {
    return this.get(this.#shownId);
  }

  get(id) {
    return this.#folders.get(id);
  }

  show(id) {
    this.#shownId = id;
    tabStorage.set("shownFolder", id);
    this.notify();
  }

  /** Resolves to whether any has changed. */
  async load() {
    const versions = () => this.all.map(({ id, version }) => `${id} ${version}`).join();
    const fresh = await api.listFolders();
    const before = versions();
    this.#folders = new Map(fresh.map((folder) => [folder.id, folder]));
    this.notify();
    return versions() !== before;
  }

  async create(name, documentIds = []) {
    return this.put(await api.createFolder(name, documentIds));
  }

  /** The folder of that name, which is made if there is none. */
  async named(name) {
    await this.load();
    return this.all.find((folder) => folderKey(folder.name) === folderKey(name)) ?? this.create(name);
  }

  async change(id, changes) {
    return this.put(await api.changeFolder(id, changes));
  }

  async delete(id) {
    await api.deleteFolder(id);
    this.#folders.delete(id);
    this.notify();
  }

  put(folder) {
    this.#folders.set(folder.id, folder);
    this.notify();
    return folder;
  }

  /** For an upload that the server has put there. */
  addUploaded(id, documentId) {
    const folder = this.get(id);
    if (folder && !folder.document_ids.includes(documentId))
      this.put({ ...folder, document_ids: [...folder.document_ids, documentId] });
  }
}

export const folders = new Folders();

const isBusy = ({ status }) => status === "queued" || status === "searchable";
// The server tidies a name, and a browser escapes the quotes in one.
const nameLetters = (name) => name.normalize().replace(/%22|["\s\p{C}]/gu, "");
const isSameName = (sent, stored) => nameLetters(sent) === nameLetters(stored);

class Library extends Store {
  #documents = new Map();
  #polling = false;
  #sending = Promise.resolve();
  #watching = null;
  /** `{file, progress, error, mayRetry}` for each file that is being sent or was refused. */
  uploads = [];
  /** `{name, duplicate}` for a file that was here under another name, `{name, refused}` for a ZIP. */
  notes = [];
  /** Its subscribers get each document that is uploaded from this page. */
  added = new Store();

  /** Newest first. */
  get documents() {
    return [...this.#documents.values()].reverse();
  }

  get(id) {
    return this.#documents.get(id);
  }

  /** Those of a folder, newest first. With no folder, all of them. */
  within(folder) {
    const ids = new Set(folder?.document_ids);
    return this.documents.filter(({ id }) => !folder || ids.has(id));
  }

  async load() {
    try {
      const known = new Set(this.#documents.keys());
      // Folders go first, so that the list has every document that they name.
      await folders.load();
      const wasDeletedMeanwhile = ({ id }) => known.has(id) && !this.#documents.has(id);
      const documents = (await api.listDocuments()).filter((one) => !wasDeletedMeanwhile(one));
      for (const id of known) this.#documents.delete(id);
      this.#put(documents.sort((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at)));
    } catch (error) {
      showError(error);
    }
    this.#watching ??= setInterval(() => this.#pollWatchedFolders(), WATCHED_POLL_MS);
  }

  /** Sends files one after another, so that they keep their order and leave connections free. */
  upload(files, onAdded, folderId) {
    for (const file of files) {
      const upload = { file, onAdded, folderId, progress: 0, error: null };
      this.uploads = [upload, ...this.uploads];
      this.#sending = this.#sending.then(() => this.#send(upload));
    }
    this.notify();
  }

  /** Resolves when every file given so far has been sent or refused. */
  uploaded() {
    return this.#sending;
  }

  /** For uploads that broke off. */
  resend(...uploads) {
    this.dismiss(...uploads);
    for (const { file, onAdded, folderId } of uploads) this.upload([file], onAdded, folderId);
  }

  /** Takes uploads and notes. */
  dismiss(...items) {
    this.uploads = this.uploads.filter((upload) => !items.includes(upload));
    this.notes = this.notes.filter((note) => !items.includes(note));
    this.notify();
  }

  async addSample(id) {
    const { items } = await api.addSample(id);
    this.#put(items);
    return items;
  }

  async retry(id, password) {
    await api.retryDocument(id, password);
    this.#put([await api.getDocument(id)]);
  }

  async rename(id, name) {
    this.#put([await api.renameDocument(id, name)]);
  }

  async delete(id) {
    await api.deleteDocument(id);
    this.#documents.delete(id);
    this.dismiss(...this.notes.filter(({ duplicate }) => duplicate?.id === id));
  }

  async #send(upload) {
    const onProgress = (progress) => {
      upload.progress = progress;
      this.notify();
    };
    try {
      const isArchive = /\.zip$/i.test(upload.file.name);
      const files = await (isArchive ? this.#unpack(upload, onProgress) : this.#store(upload, onProgress));
      const duplicates = files.filter(({ name, document }) => !isSameName(name, document.name));
      this.notes = [...duplicates.map(({ name, document }) => ({ name, duplicate: document })), ...this.notes];
      this.#put(files.map(({ document }) => document));
      this.dismiss(upload);
      for (const { document } of files) {
        this.added.notify(document);
        upload.onAdded(document);
      }
    } catch (error) {
      upload.error = error.message;
      upload.mayRetry = !FINAL_STATUSES.includes(error.status);
      this.notify(upload);
    }
  }

  async #store({ file, folderId }, onProgress) {
    const document = await api.uploadDocument(file, folderId, onProgress);
    folders.addUploaded(folderId, document.id);
    return [{ name: file.name, document }];
  }

  async #unpack({ file, folderId }, onProgress) {
    const { folder, files, refused } = await api.uploadArchive(file, folderId, onProgress);
    if (folder) folders.put(folder);
    if (folder && !folderId) folders.show(folder.id);
    if (refused.length) this.notes = [{ name: file.name, refused }, ...this.notes];
    return files;
  }

  async #pollWatchedFolders() {
    if (document.hidden || !folders.all.some(({ watched }) => watched)) return;
    try {
      if (await folders.load()) await this.load();
    } catch (error) {
      // Nobody asked for this, so an outage is left for the user's next request to tell.
      if (!(error instanceof ApiError)) throw error;
    }
  }

  #put(documents) {
    for (const document of documents) this.#documents.set(document.id, document);
    this.notify();
    if (!this.#polling) this.#poll();
  }

  async #poll() {
    const busy = () => [...this.#documents.values()].filter(isBusy).slice(0, POLLED_AT_ONCE);
    this.#polling = true;
    let pause = POLL_MS;
    while (busy().length) {
      await sleep(pause);
      const results = await Promise.allSettled(busy().map(({ id }) => this.#refresh(id)));
      const failure = results.find(({ status }) => status === "rejected");
      if (failure && pause === POLL_MS) showError(failure.reason);
      pause = failure ? POLL_AFTER_FAILURE_MS : POLL_MS;
      this.notify();
    }
    this.#polling = false;
  }

  async #refresh(id) {
    try {
      const fresh = await api.getDocument(id);
      // It may have been deleted while the request was under way.
      const before = this.#documents.get(id);
      if (before) this.#documents.set(id, fresh);
      // By the time an e-mail has been read, its attachments are documents.
      const isRead = before?.status === "queued" && fresh.status !== "queued";
      if (isRead && /\.(eml|msg)$/i.test(fresh.name) && fresh.warnings.length) await this.load();
    } catch (error) {
      if (error.status !== 404) throw error;
      this.#documents.delete(id);
    }
  }
}

export const library = new Library();

const searchable = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("_", " ").toLowerCase();

/** The documents whose name or title has each of the words, whatever their order and accents. */
export function matchingDocuments(documents, text) {
  const words = searchable(text).split(/\s+/).filter(Boolean);
  if (!words.length) return documents;
  return documents.filter(({ name, title = "" }) => {
    const own = searchable(`${name} ${title}`);
    return words.every((word) => own.includes(word));
  });
}
