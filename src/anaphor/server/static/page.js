// The two forms: their files, their requests and their status.

import { hideTip, show } from "./review.js";

const settings = await (await fetch("frontend/settings")).json();
const languages = settings.language;
const formats = settings.formats;
const formatNamed = (name) => formats.find((format) => format.name === name);
const formatOf = (file, offered) =>
  offered.find(({ extensions }) => extensions.some((end) => file.name.toLowerCase().endsWith(end)));
const SAMPLE = 65536; // bytes of a file, by which the server can tell what it is

async function post(route, parameters) {
  const body = {
    source: languages.source.code,
    target: languages.target.code,
    api_key: document.getElementById("key").value,
    ...parameters,
  };
  const fields = new FormData();
  if (body.file) for (const [name, value] of Object.entries(body)) fields.append(name, value);
  const request = body.file
    ? { body: fields }
    : { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(route, { method: "POST", ...request }).catch(() => {
    throw new Error("The server does not answer.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

const wideEncoding = (bytes) =>
  ({ "255,254": "utf-16le", "254,255": "utf-16be" })[bytes.slice(0, 2).join()];

async function isText(file) {
  const start = new Uint8Array(await file.slice(0, SAMPLE).arrayBuffer());
  const isDocument = /^\s*%PDF-\d|^\{\\rtf\d/.test(new TextDecoder().decode(start));
  return !isDocument && Boolean(wideEncoding(start) || !start.includes(0));
}

// A byte order mark, then UTF-8, then Windows-1252.
async function readText(file) {
  if (!(await isText(file))) throw new Error(`${file.name} is not a text file.`);
  if (file.size > 4 * settings.charLimit) {
    throw new Error(`${file.name} is too large for this page; use the command line.`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  try {
    return new TextDecoder(wideEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

function report(form, text, isError = false) {
  const status = form.querySelector(".status");
  status.textContent = text;
  status.classList.toggle("error", isError);
}

function offer(form, text, suffix) {
  const link = form.querySelector(".download");
  const [extension = ".txt"] = formatNamed(form.elements.format.value).extensions;
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = `${form.dataset.name ?? "text"}.${suffix}${extension}`;
  link.hidden = false;
}

// Runs one request at a time, and shows what it returns or throws.
async function work(form, run) {
  const button = form.querySelector(".main");
  if (button.disabled) return;
  button.disabled = true;
  form.querySelector(".download").hidden = form.querySelector(".result").hidden = true;
  report(form, "Working…");
  try {
    report(form, await run());
  } catch (error) {
    report(form, error.message, true);
  }
  button.disabled = false;
}

// An archive goes as it is. Of any other file the start is enough for the server to name it.
async function translateFile(form, file) {
  const isArchive = formatOf(file, formats)?.archive;
  if (isArchive && file.size > settings.fileLimit) {
    const limit = settings.fileLimit.toLocaleString("en");
    throw new Error(`${file.name} is over this server's ${limit} bytes; use the command line.`);
  }
  const sent = isArchive ? file : new File([file.slice(0, SAMPLE)], file.name);
  const url = (await post("translate_file", { file: sent })).translatedFileUrl;
  const link = form.querySelector(".download");
  URL.revokeObjectURL(link.href);
  link.href = url.slice(url.lastIndexOf("download_file/")); // a proxy may hide the server's address
  link.download = "";
  link.hidden = false;
  return `${file.name} is translated.`;
}

function acceptFiles(form, field, offered, upload) {
  const open = async (file) => {
    if (upload && (formatOf(file, formats)?.archive || !(await isText(file)))) {
      return work(form, () => upload(form, file));
    }
    try {
      field.querySelector("textarea").value = await readText(file);
    } catch (error) {
      return report(form, error.message, true);
    }
    form.elements.format.value = (formatOf(file, offered) ?? offered[0]).name;
    form.dataset.name = file.name.replace(/\.[^.]*$/, "");
    if (Array.from(form.querySelectorAll("textarea")).every((area) => area.value)) {
      form.requestSubmit();
    }
  };
  const input = field.querySelector("input");
  input.addEventListener("change", async () => {
    if (input.files.length) await open(input.files[0]);
    input.value = "";
  });
  field.addEventListener("drop", ({ dataTransfer }) => {
    if (dataTransfer.files.length) open(dataTransfer.files[0]);
  });
}

function setUp(form, offered, run, upload) {
  form.elements.format.append(...offered.map(({ name }) => new Option(name)));
  for (const field of form.querySelectorAll(".field")) acceptFiles(form, field, offered, upload);
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (Array.from(form.querySelectorAll("textarea")).some((area) => !area.value.trim())) {
      return report(form, "Type some text, or open a file.", true);
    }
    work(form, () => run(form, form.elements.q.value, form.elements.format.value));
  });
}

async function translate(form, source, format) {
  const translation = (await post("translate", { q: source, format })).translatedText;
  const texts = { source, translation, blocks: formatNamed(format).blocks, languages };
  show(form.querySelector(".result"), texts, null);
  offer(form, translation, languages.target.code);
  if (!formatNamed(format).marked) return "";
  const review = await post("check", { q: source, translation, format, mentions: true });
  show(form.querySelector(".result"), texts, review);
  return review.pronouns.length ? "Point at a pronoun, or tab to it, to see why." : "";
}

async function check(form, source, format) {
  const translation = form.elements.translation.value;
  const review = await post("check", { q: source, translation, format, mentions: true });
  show(form.querySelector(".result"), { source, translation, blocks: formatNamed(format).blocks, languages }, review);
  if (review.fixedText !== translation) offer(form, review.fixedText, "fixed");
  const flagged = review.pronouns.filter((finding) => finding.flagged).length;
  return `${flagged} of ${review.pronouns.length} pronouns flagged.`;
}

const tabs = Array.from(document.querySelectorAll("[role=tab]"));
for (const tab of tabs) {
  tab.addEventListener("click", () => {
    hideTip();
    for (const other of tabs) {
      other.setAttribute("aria-selected", other === tab);
      document.getElementById(other.getAttribute("aria-controls")).hidden = other !== tab;
    }
  });
}
// A file dropped beside a field would otherwise replace the page.
for (const name of ["dragover", "drop"]) {
  document.addEventListener(name, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}
document.addEventListener("keydown", ({ key }) => key === "Escape" && hideTip());
for (const side of ["source", "target"]) {
  for (const label of document.querySelectorAll(`.${side}-name`)) {
    label.textContent = languages[side].name;
  }
}
document.getElementById("key-field").hidden = !settings.keyRequired;
const textFormats = formats.filter((format) => !format.archive);
setUp(document.getElementById("translate"), textFormats, translate, translateFile);
setUp(document.getElementById("check"), formats.filter((format) => format.marked), check);
document.body.dataset.ready = "";
