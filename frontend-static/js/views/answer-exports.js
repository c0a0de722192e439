// The menus under a finished answer that save it, and its table, as files.

import { answerExportUrl, tableExportUrl } from "../api.js";
import { exportMenu, TABLE_FORMATS } from "../ui/export-menu.js";

export function answerExports(chatId, events) {
  const dataOf = (name) => events.find(({ event }) => event === name)?.data;
  const id = dataOf("done")?.message_id;
  if (!id || !dataOf("route")?.document_ids?.length) return null;
  return [
    exportMenu(["docx", "md"], (format) => answerExportUrl(chatId, id, format), "Export answer"),
    dataOf("comparison")?.rows.length > 0 &&
      exportMenu(TABLE_FORMATS, (format) => tableExportUrl(chatId, id, format), "Export table"),
  ];
}
