// The page on which an administrator chooses, tests, saves and removes the language model.

import * as api from "./api.js";
import { messageOf } from "./http.js";
import { session } from "./state/session.js";
import { Store } from "./store.js";
import { confirmDelete } from "./ui/dialog.js";
import { NOT_BLANK, fill, h, setText } from "./ui/dom.js";
import { count } from "./ui/format.js";
import { columnView } from "./ui/layout.js";
import { callout } from "./ui/notices.js";

const TITLE = "Language model";
const NO_MODEL =
  "None is in use. Abreast works without one. With one it understands more questions, reads " +
  "more values and writes the prose, and figures are still checked against the page.";
const FIXED =
  "It is named in the server's settings (ABREAST_LLM_MODEL), so it cannot be changed here.";
const CALLOUTS = { ok: "good", note: "warning", failed: "error" };

const PROVIDERS = {
  ollama: {
    name: "Ollama",
    address: "http://localhost:11434",
    note: "As the machine that runs Abreast reaches it.",
  },
  openai: {
    name: "OpenAI, or a compatible server",
    address: "https://api.openai.com/v1",
    note: "Or the address of Azure, Gemini, Mistral, vLLM, llama.cpp or the like.",
  },
  anthropic: { name: "Anthropic", address: "https://api.anthropic.com", note: "" },
};
const FILLED = { ...NOT_BLANK, maxlength: 500 };
const VERBATIM = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };

const SENT = [
  "Questions, and the earlier messages of their chat",
  "The names, openings and headings of the documents that are asked about",
  "Passages and values from them, for answers, grids and reports; of a short one, all its text",
  "What users say about themselves, and the memories that bear on a question",
];
const NOT_SENT =
  "Files and pictures of pages are never sent. " +
  "Listing models and testing send only the key and two fixed questions.";
const ON_THIS_MACHINE = "It is on the machine that runs Abreast, and gets this from every account:";
const UNENCRYPTED = "This address is not encrypted. Others on the network can read the text and the key.";
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

class LanguageModel extends Store {
  /** `{source, provider, base_url, model, has_key, problem}`, or null until it is loaded. */
  inUse = null;

  async load() {
    this.#show(await api.getLanguageModel());
  }

  async save(settings) {
    this.#show(await api.saveLanguageModel(settings));
  }

  async remove() {
    await api.removeLanguageModel();
    await this.load();
  }

  #show(inUse) {
    if (JSON.stringify(inUse) === JSON.stringify(this.inUse)) return;
    this.inUse = inUse;
    this.notify();
  }
}

export const languageModel = new LanguageModel();

export function languageModelView(signal) {
  if (!session.is_admin) {
    const text = "Only an administrator may set the language model up.";
    return { node: columnView(TITLE, h("p.view-empty", {}, text)) };
  }
  let running = null;
  const about = h("p.view-note");
  const findings = h("div.model-findings", { role: "status" });
  const sent = h("div.model-disclosure");
  const button = (name, onclick) => h("button.button", { type: "button", onclick }, name);
  const fields = modelFields(button("List models", list), edited);
  const saveButton = h("button.button.primary", {}, "Save");
  const testButton = button("Test", test);
  const removeButton = button("Remove", remove);
  const form = h(
    "form",
    { hidden: true, onsubmit: save },
    fields.node,
    h("div.view-bar", {}, h("h3.eyebrow", {}, "What leaves the machine")),
    sent,
    h("div.model-actions", {}, testButton, saveButton, removeButton),
  );
  const isFixed = () => languageModel.inUse.source === "environment";

  /** What was found out about the fields as they were no longer holds. */
  function edited() {
    running?.abort();
    const { provider, base_url } = fields.server();
    fill(sent, disclosure(provider, base_url));
    fill(findings);
  }

  /** `action(signal)` resolves to findings, each `{state, text}`. */
  async function run(doing, action) {
    running?.abort();
    running = new AbortController();
    const own = running.signal;
    fill(findings, h("p.progress", {}, doing));
    try {
      showFindings(await action(own));
    } catch (error) {
      if (!own.aborted) showFindings([{ state: "failed", text: messageOf(error) }]);
    }
  }

  function showFindings(found) {
    fill(findings, found.map(({ state, text }) => callout(CALLOUTS[state], text)));
    if (found.length) findings.scrollIntoView({ block: "nearest" });
  }

  function list() {
    if (!fields.hasAddress()) return;
    run("Asking the server…", async (own) => {
      const names = await api.listLanguageModels(fields.server(), own);
      fields.offer(names);
      const none = { state: "note", text: "The server lists no models. Type the name of one." };
      return names.length ? [] : [none];
    });
  }

  function test() {
    if (!form.reportValidity()) return;
    const settings = isFixed() ? undefined : fields.settings();
    run("Waiting for the model…", (own) => api.testLanguageModel(settings, own));
  }

  function save(event) {
    event.preventDefault();
    run("Saving…", async () => {
      await languageModel.save(fields.settings());
      draw(); // A new key alone changes nothing that is shown, but must leave its field.
      return [{ state: "ok", text: "Saved. It is used from the next question on." }];
    });
  }

  async function remove() {
    const consequence = "Its address and key are deleted, and Abreast answers without it.";
    if (!(await confirmDelete("Remove the language model?", consequence))) return;
    run("Removing…", async () => {
      await languageModel.remove();
      testButton.focus();
      return [{ state: "ok", text: "Removed. Nothing more is sent." }];
    });
  }

  function draw() {
    const { source, model, problem } = languageModel.inUse;
    const inUse = `${model} is in use, for every account. ${isFixed() ? FIXED : ""}`;
    setText(about, source ? inUse : (problem ?? NO_MODEL));
    fields.show(languageModel.inUse);
    saveButton.hidden = isFixed();
    removeButton.hidden = source !== "page" && !problem;
    form.hidden = false;
  }

  languageModel.subscribe(draw, signal);
  signal.addEventListener("abort", () => running?.abort());
  if (languageModel.inUse) draw();
  languageModel.load().catch((error) => showFindings([{ state: "failed", text: error.message }]));

  const heading = h("h2.question", {}, "Set up a language model");
  return { node: columnView(TITLE, h("div.view-body", {}, heading, about, form, findings)) };
}

/** `listButton` stands beside the model's name. `changed` is called after each edit. */
function modelFields(listButton, changed) {
  let inUse = {};
  const provider = h("select.field", { id: "model-provider", oninput: startAfresh });
  const address = h("input.field", { id: "model-address", type: "url", ...FILLED, ...VERBATIM });
  // Not "off", which browsers overrule by filling in the key that signs in to Abreast.
  const key = h("input.field", { id: "model-key", type: "password", autocomplete: "new-password" });
  const model = h("input.field", { id: "model-name", ...FILLED, ...VERBATIM });
  const offered = h("select.field", {
    "aria-label": "Models on this server",
    hidden: true,
    oninput: () => (model.value = offered.value),
  });
  const [addressNote, keyNote] = [address, key].map((field) => {
    field.setAttribute("aria-describedby", `${field.id}-note`);
    return h("p.model-note", { id: `${field.id}-note` });
  });
  const row = (name, field, ...parts) =>
    h("div.model-row", {}, h("label", { for: field.id }, name), h("div", {}, parts));
  const node = h(
    "fieldset.model-fields",
    { oninput: ({ target }) => edited(target) },
    row("Provider", provider, provider),
    row("Address", address, address, addressNote),
    row("Key", key, key, keyNote),
    row("Model", model, h("div.model-name", {}, model, listButton), offered),
  );

  /** A key that was typed for one provider must not go to the next. */
  function startAfresh() {
    const known = provider.value === inUse.provider ? inUse : {};
    address.value = known.base_url ?? PROVIDERS[provider.value]?.address ?? "";
    model.value = known.model ?? "";
    key.value = "";
  }

  function edited(field) {
    if (field === provider || field === address) offered.hidden = true;
    if (field === model) offered.value = "";
    const isSame =
      provider.value === inUse.provider &&
      (node.disabled || address.value.replace(/\/+$/, "") === inUse.base_url);
    key.placeholder = inUse.has_key && isSame ? "Saved, and not shown" : "";
    setText(addressNote, node.disabled ? "" : (PROVIDERS[provider.value]?.note ?? ""));
    setText(keyNote, node.disabled ? "" : aboutKey(inUse.has_key, isSame));
    changed();
  }

  const server = () => ({
    provider: provider.value,
    base_url: address.value,
    api_key: key.value || null,
  });

  return {
    node,
    server,
    settings: () => ({ ...server(), model: model.value }),
    hasAddress: () => address.reportValidity(),
    show(now) {
      inUse = now;
      node.disabled = listButton.hidden = now.source === "environment";
      const options = Object.entries(PROVIDERS).map(([value, { name }]) => new Option(name, value));
      fill(provider, now.provider === "local" ? new Option("Inside Abreast", "local") : options);
      if (now.provider) provider.value = now.provider;
      startAfresh();
      edited(provider);
    },
    offer(names) {
      const prompt = `Choose from ${count(names.length, "model")}`;
      const first = h("option", { value: "", disabled: true }, prompt);
      fill(offered, first, names.map((name) => new Option(name, name)));
      if (names.length === 1) model.value ||= names[0];
      offered.value = names.includes(model.value) ? model.value : "";
      offered.hidden = !names.length;
      (names.length ? offered : model).focus();
    },
  };
}

function aboutKey(hasKey, isSame) {
  if (!hasKey)
    return "If the server wants one. It is never shown again, and is sent only to this address.";
  return isSame
    ? "Leave it empty to keep the saved key."
    : "The saved key belongs to another address, and is not sent to this one.";
}

/** What is sent to a language model, and where to. */
function disclosure(provider, address) {
  if (provider === "local") return h("p", {}, "Nothing. The model runs inside Abreast.");
  const url = parseUrl(address);
  const isHere = url && LOOPBACK.test(url.hostname);
  const isUnencrypted = url?.protocol === "http:" && !isHere;
  const where = url ? h("strong", {}, url.host) : "the address above";
  return [
    isHere
      ? h("p", {}, "Nothing, unless ", where, ` passes it on. ${ON_THIS_MACHINE}`)
      : h("p", {}, "This goes to ", where, ", from every account:"),
    h("ul", {}, SENT.map((what) => h("li", {}, what))),
    h("p", {}, NOT_SENT),
    isUnencrypted && callout("warning", UNENCRYPTED, { role: "note" }),
  ];
}

function parseUrl(address) {
  try {
    const url = new URL(address);
    return url.host ? url : null;
  } catch {
    return null;
  }
}
