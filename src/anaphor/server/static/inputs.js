// What the user gives: files, which go to the server as they are, and typed text.

import { copyOf } from "./dom.js";

export class Picker {
  // `changed` is called with whether a file was chosen, rather than removed.
  constructor(node, changed) {
    Object.assign(this, { node, changed, file: null });
    const input = node.querySelector("input");
    input.addEventListener("change", () => {
      if (input.files.length) this.choose(input.files[0]);
      input.value = "";
    });
    node.querySelector("button").addEventListener("click", () => this.choose(null));
  }

  choose(file) {
    this.file = file;
    this.node.querySelector(".chosen").hidden = !file;
    this.node.querySelector(".chosen span").textContent = file?.name ?? "";
    this.changed(Boolean(file));
  }
}

// A file stands in for the typed text, which stays in its place until the user types again.
export class Field {
  constructor(node, typedName, changed) {
    Object.assign(this, { node, typedName, area: node.querySelector("textarea") });
    this.area.before(copyOf("picker"));
    this.picker = new Picker(node.querySelector(".picker"), (isFile) => {
      this.area.classList.toggle("unused", isFile);
      changed(isFile);
    });
    this.area.addEventListener("input", () => this.picker.choose(null));
  }

  get isTyped() {
    return !this.picker.file;
  }

  get file() {
    if (!this.isTyped) return this.picker.file;
    return this.area.value.trim() ? new File([this.area.value], this.typedName) : null;
  }
}
