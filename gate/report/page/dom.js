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

const COPIED_MS = 2000;

// A page that is served without TLS has no clipboard, so the text is selected in any case.
export function copyable(text) {
  const code = element("code", {}, text);
  const button = element("button", { class: "small", click: copy, "aria-live": "polite" }, "Copy");
  let timer;
  async function copy() {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
    clearTimeout(timer);
    timer = setTimeout(() => (button.textContent = "Copy"), COPIED_MS);
  }
  return [code, " ", button];
}

// Holds a table that may be wider than the screen. The arrow keys scroll it.
export const scrolling = (label, table) =>
  element("div", { class: "scrolls", tabindex: 0, role: "group", "aria-label": label }, table);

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
