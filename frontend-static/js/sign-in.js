// Signing in with a key, and the sidebar's line that names the account.

import { messageOf } from "./http.js";
import { session, signIn, signInUrl, signOut } from "./state/session.js";
import { h } from "./ui/dom.js";
import { icon, logo } from "./ui/icons.js";
import { showError } from "./ui/notices.js";

export function signInView() {
  const key = h("input.field", {
    id: "key",
    type: "password",
    autocomplete: "current-password",
    placeholder: "abk_…",
    required: true,
    autofocus: true,
    "aria-describedby": "key-problem",
  });
  const problem = h("p.sign-in-problem", { id: "key-problem", role: "alert" });
  const button = h("button.button.primary", {}, "Sign in");

  async function submit(event) {
    event.preventDefault();
    problem.textContent = "";
    button.disabled = true;
    try {
      await signIn(key.value);
    } catch (error) {
      problem.textContent = messageOf(error);
      button.disabled = false;
      key.focus();
      key.select();
    }
  }

  const back = session.account ? `Stay signed in as ${session.account}` : "Go on without an account";
  return h(
    "main.sign-in",
    {},
    h(
      "form",
      { onsubmit: submit },
      h("h1", {}, logo(), "Sign in to Abreast"),
      h("label", { for: "key" }, "Your key"),
      key,
      problem,
      button,
      h(
        "p.sign-in-hint",
        {},
        "No key? Whoever runs this server makes one with ",
        h("code", {}, "abreast keys add NAME"),
        ".",
      ),
      (session.account || !session.login_required) && h("a", { href: location.pathname }, back),
    ),
  );
}

/** Nothing, on a server that has no accounts. */
export function accountView() {
  if (!session.has_accounts) return null;
  const action = session.account
    ? h("button.text-button", { onclick: () => signOut().catch(showError) }, "Sign out")
    : h("a.text-button", { href: signInUrl() }, "Sign in");
  const name = session.account ?? "No account";
  return h("footer.account", {}, icon("person"), h("span", { title: name }, name), action);
}
