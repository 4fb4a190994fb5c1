// marked's lexer, cut down to the Markdown that TensorBoard knows, and stopped before it can freeze the page.

import { Lexer, Tokenizer, getDefaults } from "../vendor/marked.js";

const MOST_DEPTH = 24;
/** Of paragraphs and cells. A table's short rows are filled up, so a small text can stand for millions of cells. */
const MOST_BLOCKS = 10_000;

export class TooIntricate extends Error {}

/** HTML, bare addresses and tildes are ordinary text. */
class PlainTokenizer extends Tokenizer {
  html = () => undefined;
  tag = () => undefined;
  url = () => undefined;
  del = () => undefined;
}

class BoundedLexer extends Lexer {
  #depth = 0;
  #blocks = 0;

  /**
   * @template T
   * @param {() => T} descend
   */
  #nested(descend) {
    if (++this.#depth > MOST_DEPTH) throw new TooIntricate();
    const tokens = descend();
    this.#depth--;
    return tokens;
  }

  /** @type {(source: string, ...rest: any[]) => any} */
  blockTokens = (source, ...rest) => this.#nested(() => super.blockTokens(source, ...rest));

  /** @type {Lexer["inlineTokens"]} */
  inlineTokens = (source, tokens) => this.#nested(() => super.inlineTokens(source, tokens));

  /** @type {Lexer["inline"]} */
  inline = (source, tokens) => {
    if (++this.#blocks > MOST_BLOCKS) throw new TooIntricate();
    return super.inline(source, tokens);
  };
}

/**
 * @param {string} text
 * @param {() => void} checkTime Called before each token; it throws to give up.
 * @returns {import("../vendor/marked.js").Token[]}
 */
export function lex(text, checkTime) {
  const beforeToken = [() => void checkTime()];
  const extensions = { renderers: {}, childTokens: {}, block: beforeToken, inline: beforeToken };
  return new BoundedLexer({ ...getDefaults(), tokenizer: new PlainTokenizer(), extensions }).lex(text);
}
