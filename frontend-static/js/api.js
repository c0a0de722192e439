// Every route of the server that the app calls.

import { announceChange, json, list, readEvents, send, streamEvents, uploadTo, withCursor } from "./http.js";

/** Behind a proxy, the app may be under a path. */
const V1 = new URL("../../v1", import.meta.url).pathname;

const documentPath = (id) => `${V1}/documents/${encodeURIComponent(id)}`;
const chatPath = (id) => `${V1}/chats/${encodeURIComponent(id)}`;

export const fileUrl = (id) => `${documentPath(id)}/file`;
export const pageUrl = (id, page) => `${documentPath(id)}/pages/${page}.png`;

export const getSession = () => json("GET", `${V1}/session`);
export const postSession = (key) => send("POST", `${V1}/session`, { key });
export const deleteSession = () => send("DELETE", `${V1}/session`);

export const listDocuments = () => list(`${V1}/documents`);
export const getDocument = (id) => json("GET", documentPath(id));
export const retryDocument = (id, password) =>
  send("POST", `${documentPath(id)}/retry`, { password });
export const renameDocument = (id, name) => json("PATCH", documentPath(id), { name });
export const listChecks = (id) => list(`${documentPath(id)}/checks`);
export const deleteDocument = (id) => send("DELETE", documentPath(id));

const folderPath = (id) => `${V1}/folders/${encodeURIComponent(id)}`;
export const listFolders = () => list(`${V1}/folders`);
export const createFolder = (name, ids) => json("POST", `${V1}/folders`, { name, document_ids: ids });
export const changeFolder = (id, changes) => json("PATCH", folderPath(id), changes);
export const deleteFolder = (id) => send("DELETE", folderPath(id));

export const listSamples = () => list(`${V1}/samples`);
export const addSample = (id) => json("POST", `${V1}/samples/${encodeURIComponent(id)}`);

export const listChats = (cursor) => json("GET", withCursor(`${V1}/chats`, cursor));
export const createChat = (ids) => json("POST", `${V1}/chats`, { document_ids: ids });
export const createGridChat = (gridId) => json("POST", `${V1}/chats`, { grid_id: gridId });
export const getChat = (id) => json("GET", chatPath(id));
export const changeChat = (id, changes) => send("PATCH", chatPath(id), changes);
export const deleteChat = (id) => send("DELETE", chatPath(id));

const answerPath = (chatId, id) => `${chatPath(chatId)}/messages/${encodeURIComponent(id)}`;
export const answerExportUrl = (chatId, id, format) =>
  `${answerPath(chatId, id)}/export?format=${format}`;
export const tableExportUrl = (chatId, id, format) =>
  `${answerPath(chatId, id)}/comparison/export?format=${format}`;

export const listPages = (id) => list(`${documentPath(id)}/pages`);
export const listWords = (id, page) => list(`${documentPath(id)}/pages/${page}/words`);
export const findPhrase = (id, text, signal) =>
  json("GET", `${documentPath(id)}/find?${new URLSearchParams({ text })}`, undefined, signal);

export const listVersions = (id) => list(`${documentPath(id)}/versions`);
export const getRedline = (before_id, after_id) =>
  json("POST", `${V1}/redline`, { before_id, after_id });
export const redlineExport = (before_id, after_id, format) => ({
  url: `${V1}/redline/export?format=${format}`,
  body: { before_id, after_id },
});

const gridPath = (id) => `${V1}/grids/${encodeURIComponent(id)}`;
const cellPath = (id, document_id, aspect) =>
  `${gridPath(id)}/cell?${new URLSearchParams({ document_id, aspect })}`;
export const gridExportUrl = (id, format) => `${gridPath(id)}/export?format=${format}`;
export const issuesUrl = (id, format) => `${gridPath(id)}/issues?format=${format}`;
export const getGrid = (id) => json("GET", gridPath(id));
export const cellsToReview = async (id, limit) =>
  (await json("GET", `${gridPath(id)}/review?limit=${limit}`)).items;
export const suggestColumns = async (ids) =>
  (await json("POST", `${V1}/grids/suggestions`, { document_ids: ids })).items;
export const listGrids = () => list(`${V1}/grids`);
export const createGrid = (ids, aspects, folder_id) =>
  json("POST", `${V1}/grids`, { document_ids: ids, aspects, folder_id });
export const changeGrid = (id, changes) => send("PATCH", gridPath(id), changes);
export const estimateGrid = (ids, aspects) =>
  json("POST", `${V1}/grids/estimate`, { document_ids: ids, aspects });
export const estimateGridChange = (id, changes) => json("POST", `${gridPath(id)}/estimate`, changes);
export const retryGrid = (id) => send("POST", `${gridPath(id)}/retry`);
export const deleteGrid = (id) => send("DELETE", gridPath(id));
export const getGridCell = (id, documentId, aspect) => json("GET", cellPath(id, documentId, aspect));
export const changeGridCell = (id, documentId, aspect, changes) =>
  json("PATCH", cellPath(id, documentId, aspect), changes);

/** Yields the events of a grid until it is done. Aborting `signal` does not stop its reading. */
export const gridEvents = (id, signal) => streamEvents(`${gridPath(id)}/events`, signal);

const offersPath = (id, aspect) => `${gridPath(id)}/offers?${new URLSearchParams({ aspect })}`;
export const approveOffers = (id, aspect, offers) => json("POST", offersPath(id, aspect), { offers });
export const selectForCell = (id, document_id, aspect, words) =>
  json("PUT", `${gridPath(id)}/cell/selection?${new URLSearchParams({ document_id, aspect })}`, words);

/** Yields the events of reading a column by example. Aborting `signal` stops it. */
export const offerEvents = (id, aspect, signal) => streamEvents(offersPath(id, aspect), signal);

const reportPath = (id) => `${V1}/reports/${encodeURIComponent(id)}`;
export const reportExportUrl = (id, format) => `${reportPath(id)}/export?format=${format}`;
export const listReports = () => list(`${V1}/reports`);
export const createReport = (question, ids, folder_id) =>
  json("POST", `${V1}/reports`, { question, document_ids: ids, folder_id });
export const getReport = (id, signal) => json("GET", reportPath(id), undefined, signal);
export const cancelReport = (id) => send("POST", `${reportPath(id)}/cancel`);
export const retryReport = (id) => send("POST", `${reportPath(id)}/retry`);
export const deleteReport = (id) => send("DELETE", reportPath(id));

/** Yields the events of a report until it ends. Aborting `signal` does not stop its writing. */
export const reportEvents = (id, signal) => streamEvents(`${reportPath(id)}/events`, signal);

export const getMap = () => json("GET", `${V1}/map`);
export const changeMap = (changes) => json("PATCH", `${V1}/map`, changes);
export const runGraphTask = (id, task) =>
  json("POST", `${V1}/graphs/${encodeURIComponent(id)}/tasks`, task);

export const listAspectLists = () => list(`${V1}/aspect-lists`);
export const saveAspectList = (name, aspects) => json("POST", `${V1}/aspect-lists`, { name, aspects });
export const listExportUrl = (id) => `${V1}/aspect-lists/${encodeURIComponent(id)}/export`;
export const deleteAspectList = (id) => send("DELETE", `${V1}/aspect-lists/${encodeURIComponent(id)}`);

export const reviewExportUrl = (who = "") => `${V1}/reviews/export?as_identity=${who}`;
export const listReviews = (status, cursor) =>
  json("GET", `${V1}/reviews?${new URLSearchParams({ status, ...(cursor && { cursor }) })}`);
export const setReviewStatus = (id, status) =>
  send("PATCH", `${V1}/reviews/${encodeURIComponent(id)}`, { status });
export const resolveReviews = () => json("POST", `${V1}/reviews/resolve`);
export const reviewStatistics = () => json("GET", `${V1}/reviews/statistics`);

const memoryPath = (id) => `${V1}/memories/${encodeURIComponent(id)}`;
export const listMemories = () => list(`${V1}/memories`);
export const addMemory = (text) => json("POST", `${V1}/memories`, { text });
export const editMemory = (id, text) => send("PATCH", memoryPath(id), { text });
export const deleteMemory = (id) => send("DELETE", memoryPath(id));
export const clearMemories = () => send("DELETE", `${V1}/memories`);
export const compactMemories = () => json("POST", `${V1}/maintenance/compact`);
export const getMemorySettings = () => json("GET", `${V1}/memories/settings`);
export const setMemorySettings = (settings) => send("PUT", `${V1}/memories/settings`, settings);

const MODEL_PATH = `${V1}/language-model`;
const askModelServer = async (what, body, signal) =>
  (await json("POST", `${MODEL_PATH}/${what}`, body, signal)).items;
export const getLanguageModel = () => json("GET", MODEL_PATH);
export const saveLanguageModel = (settings) => json("PUT", MODEL_PATH, settings);
export const removeLanguageModel = () => send("DELETE", MODEL_PATH);
export const listLanguageModels = (server, signal) => askModelServer("models", server, signal);
export const testLanguageModel = (settings, signal) => askModelServer("test", settings, signal);

/** Yields the events of one answer. Aborting `signal` stops the server's work too. */
export async function* ask(chatId, text, operation, signal) {
  const response = await send("POST", `${chatPath(chatId)}/messages`, { text, operation }, signal);
  try {
    yield* readEvents(response.body);
  } finally {
    announceChange(chatPath(chatId));
  }
}

export const uploadDocument = uploadTo(`${V1}/documents`);
export const uploadArchive = uploadTo(`${V1}/archives`);
