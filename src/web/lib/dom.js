// Making elements. Strings become text nodes or attribute values, so a user's text is never read as markup.

/**
 * A function under a name such as `onclick` is a listener. true is an empty attribute; false, null and undefined
 * are none.
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes
 * @typedef {Node | string | number | false | null | undefined} Child
 */

/**
 * @template {Element} E
 * @param {E} node
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice("on".length), value);
    else if (value === true) node.setAttribute(name, "");
    else if (value !== false && value != null) node.setAttribute(name, String(value));
  }
  for (const child of children) {
    if (child !== false && child != null) node.append(typeof child === "number" ? String(child) : child);
  }
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Lets a line break after each slash.
 * @param {string} name
 */
export function breakable(name) {
  const parts = name.split(/(?<=\/)/);
  return parts.length > 100 ? [name] : parts.flatMap((part) => [part, element("wbr")]);
}

/**
 * Like `replaceChildren`, but children that stay in order are not touched, and so keep focus and scroll position.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function setChildren(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * Leaves equal text alone, so that a selection in it lasts and a screen reader does not repeat it.
 * @param {Element} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * @param {string} fileName What a file system might refuse in it becomes "_".
 * @param {string} mimeType
 * @param {string | string[]} text In pieces, it may be longer than a string can be.
 */
export function download(fileName, mimeType, text) {
  const url = URL.createObjectURL(new Blob([text].flat(), { type: mimeType }));
  element("a", { href: url, download: fileName.replace(/[^\p{L}\p{N}._-]+/gu, "_") }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
