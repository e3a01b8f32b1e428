// The tabs, and the choices that they share.

import * as api from "./api.js";
import { byId } from "./dom.js";
import { Picker } from "./inputs.js";
import { Task } from "./task.js";
import { hideTip } from "./tip.js";

const choicesChanged = () => tasks.forEach((task) => task.inputChanged(false));
const glossary = new Picker(byId("glossary"), choicesChanged);
const choices = {
  settings: null,
  pair: () => choices.settings?.pairs[byId("languages").selectedIndex],
  wording: () => ({ formality: byId("formality").value, glossary: glossary.file }),
  // Asked again at every start, until the server has answered once.
  async load() {
    if (!this.settings) applySettings((this.settings = await api.get("frontend/settings")));
    return this.settings;
  },
};
const tasks = [new Task(byId("translate"), "Translate", choices), new Task(byId("check"), "Check", choices)];
const tabs = Array.from(document.querySelectorAll("[role=tab]"));

function nameLanguages() {
  for (const [side, { name }] of Object.entries(choices.pair())) {
    for (const label of document.querySelectorAll(`.${side}-name`)) label.textContent = name;
  }
}

function applySettings({ pairs, formats, keyRequired }) {
  byId("languages").replaceChildren(...pairs.map(({ source, target }) => new Option(`${source.name} to ${target.name}`)));
  nameLanguages();
  const typed = formats.filter(({ archive }) => !archive).map(({ name }) => name);
  for (const select of document.querySelectorAll(".format select")) {
    select.replaceChildren(...typed.map((name) => new Option(name === "lines" ? "text" : name, name)));
  }
  if (keyRequired) byId("key-field").hidden = false;
}

function openTab(chosen) {
  hideTip();
  tabs.forEach((tab, i) => {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    tasks[i].form.hidden = tab !== chosen;
  });
  chosen.focus();
}

tabs.forEach((tab, i) => {
  tab.addEventListener("click", () => openTab(tab));
  tab.addEventListener("keydown", ({ key }) => {
    const next = { ArrowLeft: i - 1, ArrowRight: (i + 1) % tabs.length, Home: 0, End: -1 }[key];
    if (next !== undefined) openTab(tabs.at(next));
  });
});
for (const name of ["dragover", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault(); // or the file would replace the page
    if (name === "dragover") return;
    const files = Array.from(event.dataTransfer.files);
    if (glossary.node.contains(event.target)) glossary.choose(files[0]);
    else tasks.find(({ form }) => !form.hidden).drop(files, event.target);
  });
}
document.addEventListener("keydown", ({ key }) => key === "Escape" && hideTip());
addEventListener("beforeunload", (event) => {
  if (tasks.some((task) => task.hasUnsavedEdits)) event.preventDefault();
});
byId("formality").addEventListener("change", choicesChanged);
for (const listener of [nameLanguages, choicesChanged]) byId("languages").addEventListener("change", listener);
await choices.load().catch((error) => tasks.forEach((task) => task.report(error.message, true)));
document.body.dataset.ready = "";
