// The light or dark theme, for code that draws on a canvas.

export const darkTheme = matchMedia("(prefers-color-scheme: dark)");

/** @type {Map<string, string>} */
const values = new Map();

/**
 * @param {string} name A variable of style.css, such as "--muted".
 */
export function themeValue(name) {
  const key = `${darkTheme.matches}${name}`;
  const value = values.get(key) ?? getComputedStyle(document.documentElement).getPropertyValue(name).trim();
  values.set(key, value);
  return value;
}
