// The address of each view.

export const NEW_CHAT = "#/";
export const GRIDS = "#/grids";
export const REPORTS = "#/reports";
export const MAP = "#/map";
export const MEMORY = "#/memory";
export const REVIEW = "#/review";
export const LANGUAGE_MODEL = "#/language-model";

export const chatRoute = (id) => `#/chats/${encodeURIComponent(id)}`;
export const gridRoute = (id) => `${GRIDS}/${encodeURIComponent(id)}`;
export const reportRoute = (id) => `${REPORTS}/${encodeURIComponent(id)}`;

/** The id that the address names among "chats", "grids" or "reports", or null. */
export function routedId(kind) {
  return location.hash.match(`^#/${kind}/([\\w-]+)$`)?.[1] ?? null;
}
