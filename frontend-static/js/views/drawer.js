import { Store } from "../state/store.js";
import { iconButton } from "../ui/icons.js";

/** Whether the sidebar is pulled out, on a screen too narrow to show it always. */
class Drawer extends Store {
  #opener = null;

  get isOpen() {
    return this.#opener !== null;
  }

  open(opener) {
    this.#opener = opener;
    this.notify();
  }

  close() {
    const opener = this.#opener;
    this.#opener = null;
    this.notify();
    opener?.focus();
  }
}

export const drawer = new Drawer();

/** For a view's header. It shows only while the sidebar is hidden. */
export function drawerButton() {
  const button = iconButton("menu", "Documents and chats", () => drawer.open(button));
  button.classList.add("when-compact");
  return button;
}
