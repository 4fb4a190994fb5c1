// A set of users' names as one setting: "a,b,c". A comma or percent sign in a name is escaped; the empty name is "%".

/**
 * @param {Settings} settings
 * @param {string} key
 * @returns {Set<string>}
 */
export function getNames(settings, key) {
  const parts = settings.get(key, "").split(",").filter(Boolean);
  return new Set(parts.map((part) => (part === "%" ? "" : part.replace(/%2[5C]/g, decodeURIComponent))));
}

/**
 * Adds names to the set, or takes them out.
 * @param {Settings} settings
 * @param {string} key
 * @param {string[]} names
 * @param {boolean} areMembers
 */
export function setNames(settings, key, names, areMembers) {
  const set = getNames(settings, key);
  for (const name of names) {
    if (areMembers) set.add(name);
    else set.delete(name);
  }
  settings.set(key, [...set].map((name) => name.replace(/[%,]/g, encodeURIComponent) || "%").join(",") || null);
}
