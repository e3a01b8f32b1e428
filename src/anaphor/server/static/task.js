// One tab: its inputs, the request under way, and the result that belongs to it.

import * as api from "./api.js";
import { Comparison } from "./comparison.js";
import { copyOf, element } from "./dom.js";
import { Field } from "./inputs.js";
import { hideTip } from "./tip.js";

const TYPED_NAMES = ["Your text", "Your translation"];

export class Task {
  // `choices` gives the settings, the formality and the glossary that all tabs share.
  constructor(form, label, choices) {
    Object.assign(this, { form, choices, running: null });
    form.append(copyOf("outcome"));
    this.part = (selector) => form.querySelector(selector);
    this.part(".main").textContent = label;
    this.fields = Array.from(form.querySelectorAll(".field"), (node, i) =>
      new Field(node, TYPED_NAMES[i], (isFile) => this.inputChanged(isFile)));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.start();
    });
    form.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    });
    this.part(".format select").addEventListener("change", () => this.inputChanged(false));
    this.part(".cancel").addEventListener("click", () => this.stop("Cancelled."));
    this.part(".edit").addEventListener("click", () => this.setEditable(!this.isEditable));
    this.part(".copy").addEventListener("click", () => this.attempt(() => this.copy()));
    this.part(".download").addEventListener("click", () => this.attempt(() => this.download()));
  }

  report(text, isError = false) {
    this.part(".status").textContent = text;
    this.part(".status").classList.toggle("error", isError);
  }

  attempt(action) {
    return action().catch((error) => this.report(error.message, true));
  }

  // Two files at once go to the two sides; one whose name has the target's code is the translation.
  drop(files, target) {
    if (files.length > this.fields.length) {
      return this.report(`Drop ${this.fields.length > 1 ? "two files at most" : "one file"}.`, true);
    }
    const code = this.choices.pair()?.target.code;
    const isTarget = ({ name }) => name.toLowerCase().split(/[^a-z]/).includes(code);
    const own = this.fields.find(({ node }) => node.contains(target));
    const empty = this.fields.find((field) => !field.file);
    const fields = files.length > 1 ? this.fields : [own ?? empty ?? this.fields[0]];
    files.sort((a, b) => isTarget(a) - isTarget(b)).forEach((file, i) => fields[i].picker.choose(file));
  }

  inputChanged(starts) {
    if (this.running) this.stop("");
    if (!this.part(".result").hidden) this.report("");
    this.part(".outdated").hidden = false;
    this.part(".result").classList.add("old");
    this.part(".format").hidden = !this.fields.some((field) => field.isTyped);
    if (starts && this.fields.every((field) => field.file)) this.start();
  }

  stop(status) {
    this.running?.abort();
    this.running = null;
    this.part("progress").hidden = this.part(".cancel").hidden = true;
    this.report(status);
  }

  async start() {
    if (!this.fields.every((field) => field.file)) {
      return this.report("Type some text, or open a file.", true);
    }
    if (this.hasUnsavedEdits && !confirm("Replace the translation that you have edited?")) return;
    this.hasUnsavedEdits = false;
    this.stop("Working…");
    const { signal } = (this.running = new AbortController());
    const bar = this.part("progress");
    bar.removeAttribute("value");
    bar.hidden = this.part(".cancel").hidden = false;
    this.part(".result").hidden = true;
    try {
      const settings = await this.choices.load();
      const fields = this.request(settings);
      const answer = await api.run(this.form.id, fields, signal, (done) => (bar.value = done));
      if (signal.aborted) return;
      this.stop("");
      this.show(answer, fields, settings);
    } catch (error) {
      if (signal.aborted) return;
      this.stop("");
      this.report(error.message, true);
    }
  }

  request({ fileLimit }) {
    const typedAs = this.part(".format select").value;
    const [source, target] = this.fields.map(({ file, isTyped }) => ({ file, format: isTyped && typedAs }));
    const large = this.fields.map(({ file }) => file).find(({ size }) => size > fileLimit);
    if (large) {
      const limit = fileLimit.toLocaleString("en");
      throw new Error(`${large.name} is over this server's ${limit} bytes; use the command line.`);
    }
    const translation = { translation: target?.file, translation_format: target?.format };
    const pair = this.choices.pair();
    const languages = { source: pair.source.code, target: pair.target.code };
    return { ...source, ...translation, ...languages, ...this.choices.wording() };
  }

  show(answer, fields, { formats }) {
    const language = this.choices.pair();
    const isCheck = !answer.file;
    const format = isCheck ? fields.translation_format : fields.format;
    const decoded = () => Uint8Array.from(atob(answer.file.data), (byte) => byte.charCodeAt(0));
    const file = isCheck ? fields.translation : new File([decoded()], answer.file.name);
    const [extension = ".txt"] = formats.find(({ name }) => name === format)?.extensions ?? [];
    const name = format ? `text.${language.target.code}${extension}` : file.name;
    this.output = { file, format, name, target: fields.target };
    const summarise = () => {
      const found = this.comparison.summary();
      const done = format ? "" : `${fields.file.name} is translated.`;
      const status = isCheck ? `${found || "Nothing found."} We ${answer.coverage}.` : `${done} ${found}`;
      this.report(status.trim());
    };
    this.comparison = new Comparison(answer, [language.source, language.target], isCheck, () => {
      this.hasUnsavedEdits = this.comparison.rows.some((row) => row.typed !== null);
      summarise();
    });
    hideTip();
    this.comparison.render(this.part(".rows"));
    this.setEditable(false);
    this.part(".notices").replaceChildren(...answer.notices.map((text) => element("li", {}, text)));
    this.part(".result").classList.remove("old");
    this.part(".outdated").hidden = true;
    this.part(".result").hidden = false;
    summarise();
  }

  setEditable(isEditable) {
    this.isEditable = isEditable;
    this.part(".edit").setAttribute("aria-pressed", isEditable);
    this.comparison.setEditable(isEditable);
  }

  async copy() {
    if (!navigator.clipboard) throw new Error("This browser lets only secure pages copy; select the text.");
    await navigator.clipboard.writeText(this.comparison.text());
    this.hasUnsavedEdits = false;
    this.report("Copied.");
  }

  async download() {
    const { name, ...fields } = this.output;
    const edits = this.comparison.edits();
    const saved = edits.length ? await api.save({ ...fields, edits: JSON.stringify(edits) }) : fields.file;
    URL.revokeObjectURL(this.url);
    this.url = URL.createObjectURL(new Blob([saved], { type: "application/octet-stream" }));
    element("a", { href: this.url, download: name }).click();
    this.hasUnsavedEdits = false;
  }
}
