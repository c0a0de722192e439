// Modal dialogs, and the questions that are asked in them.

import { NOT_BLANK, h } from "./dom.js";

/** Asks before something is deleted for good. Resolves to true or false. */
export function confirmDelete(title, consequence) {
  return confirmWith(
    title,
    h("p", {}, consequence),
    h("button.button.danger", { value: "yes" }, "Delete"),
  );
}

/** Asks before something that has a cost. Resolves to true or false. */
export function confirmAction(title, consequence, action) {
  return confirmWith(title, h("p", {}, consequence), h("button.button.primary", { value: "yes" }, action));
}

/** Asks for one line of text. Resolves to it, or to null. */
export async function promptText(title, label, value, maxlength = 200) {
  const input = h("input.field", { value, ...NOT_BLANK, maxlength });
  const save = h("button.button.primary", { value: "yes" }, "Save");
  const answer = confirmWith(title, h("label", {}, label, input), save);
  input.select();
  return (await answer) ? input.value.trim() : null;
}

/** Shows a modal dialog, which leaves the page when it closes. */
export function openDialog(selector, attributes, ...children) {
  const dialog = h(selector, attributes, children);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function cancelButton() {
  const onclick = ({ target }) => target.closest("dialog").close();
  return h("button.button", { type: "button", onclick }, "Cancel");
}

function confirmWith(title, body, action) {
  const heading = h("h2", { id: "dialog-title" }, title);
  const form = h("form", { method: "dialog" }, heading, body, h("footer", {}, cancelButton(), action));
  return new Promise((resolve) => {
    const onclose = ({ target }) => resolve(target.returnValue === "yes");
    openDialog("dialog", { "aria-labelledby": heading.id, onclose }, form);
  });
}
