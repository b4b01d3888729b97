// Text only ever becomes a text node, so no name or message can be markup.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  return fill(node, children);
}

// Replaces a node's children. Lists are flattened, and what is empty or false is left out.
export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

export const element = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const shape = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const note = (...children) => element("p", { class: "note" }, children);

// It may be a compiler's log, whose lines must stay apart.
export const message = (text) =>
  text && element("p", { class: text.includes("\n") ? "note log" : "note" }, text);

// A page that is served without TLS has no clipboard, so the text is selected in any case.
export function copyable(text) {
  const code = element("code", {}, text);
  async function copy({ target }) {
    getSelection().selectAllChildren(code);
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(text);
    target.textContent = "Copied";
  }
  return [code, " ", element("button", { class: "small", click: copy }, "Copy")];
}

// A case's name, which wraps after a slash and not inside a number.
export const breakable = (name) => name.split(/(?<=\/)/).map((part) => [part, element("wbr")]);

export function chooser(title, options, chosen, choose) {
  const menu = element(
    "select",
    { change: () => choose(options[menu.selectedIndex]), "aria-label": title },
    options.map((option) => new Option(option, option, false, option === chosen)),
  );
  return element("label", {}, `${title} `, menu);
}

export function section(id, ...children) {
  const node = document.getElementById(id);
  node.hidden = false;
  node.append(...children);
}
