// Markdown as elements. No part of a text is read as HTML, and nothing that it names is fetched.

import { element } from "../lib/dom.js";
import { TooIntricate, lex } from "./lexer.js";

/** @typedef {import("../vendor/marked.js").Token} Token */
/** @typedef {import("../vendor/marked.js").MarkedToken} MarkedToken */

const LINK_PROTOCOLS = ["http:", "https:", "mailto:"];

/** The card's own heading is an h3. */
const HEADINGS = /** @type {const} */ (["h4", "h5", "h6", "h6", "h6", "h6"]);

/** @param {string} address */
function isSafeLink(address) {
  return URL.canParse(address) && LINK_PROTOCOLS.includes(new URL(address).protocol);
}

/**
 * @param {string} text
 * @param {number} deadline As `performance.now` counts.
 * @returns {DocumentFragment | undefined} undefined if the text is too intricate, or the time is up.
 */
export function renderMarkdown(text, deadline) {
  function checkTime() {
    if (performance.now() > deadline) throw new TooIntricate();
  }

  /** @param {string} source The parser sees only one character reference at a time, such as "&lt;". */
  function decode(source) {
    return source.replace(/&#?\w{1,32};/g, (reference) => {
      checkTime();
      return new DOMParser().parseFromString(`<body>${reference}`, "text/html").body.textContent ?? "";
    });
  }

  /** @param {Token[]} tokens */
  function renderAll(tokens) {
    const fragment = document.createDocumentFragment();
    for (const token of tokens) fragment.append(render(/** @type {MarkedToken} */ (token)));
    return fragment;
  }

  /** @param {import("../vendor/marked.js").Tokens.Table} table */
  function renderTable({ header, rows }) {
    /** @type {(tag: "th" | "td", cells: typeof header) => HTMLElement} */
    const row = (tag, cells) =>
      element("tr", {}, ...cells.map((cell) => element(tag, { "data-align": cell.align }, renderAll(cell.tokens))));
    const body = element("tbody", {}, ...rows.map((cells) => row("td", cells)));
    return element("table", {}, element("thead", {}, row("th", header)), body);
  }

  /** @param {import("../vendor/marked.js").Tokens.Link} link */
  function renderLink({ href, title, tokens, raw }) {
    const address = decode(href);
    if (!isSafeLink(address)) return raw;
    const attributes = { href: address, title: title && decode(title), target: "_blank", rel: "noopener noreferrer" };
    return element("a", attributes, renderAll(tokens));
  }

  /**
   * @param {MarkedToken} token
   * @returns {Node | string}
   */
  function render(token) {
    switch (token.type) {
      case "space":
      case "def":
        return "";
      case "text":
        return token.tokens ? renderAll(token.tokens) : decode(token.raw);
      case "escape":
        return token.text;
      case "paragraph":
        return element("p", {}, renderAll(token.tokens));
      case "heading":
        return element(HEADINGS[token.depth - 1], {}, renderAll(token.tokens));
      case "blockquote":
      case "strong":
      case "em":
        return element(token.type, {}, renderAll(token.tokens));
      case "br":
      case "hr":
        return element(token.type);
      case "code":
        return element("pre", {}, element("code", {}, token.text));
      case "codespan":
        return element("code", {}, token.text);
      case "list":
        return element(token.ordered ? "ol" : "ul", { start: token.ordered && token.start }, renderAll(token.items));
      case "list_item":
        return element("li", {}, renderAll(token.tokens));
      case "table":
        return renderTable(token);
      case "link":
        return renderLink(token);
      default: // images among them
        return token.raw;
    }
  }

  try {
    return renderAll(lex(text, checkTime));
  } catch (error) {
    if (error instanceof TooIntricate || error instanceof RangeError) return undefined;
    throw error;
  }
}
