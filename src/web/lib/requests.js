// Asking the server. A failure has a message for the user.

function noAnswer() {
  return Promise.reject(new Error("The server does not answer."));
}

/**
 * @param {string} url
 * @returns {Promise<any>} undefined if there is no content.
 */
export async function fetchJson(url) {
  const response = await fetch(url, { cache: "no-store" }).catch(noAnswer);
  if (response.status === 204) return undefined;
  if (response.ok) return response.json();
  const failure = await response.json().catch(() => undefined);
  throw new Error(failure?.error ?? `The server answers with status ${response.status}.`);
}

/**
 * @param {string} url Of an image or a sound.
 * @returns {Promise<Blob>}
 */
export async function fetchFile(url) {
  const response = await fetch(url).catch(noAnswer);
  if (!response.ok) throw new Error("The server no longer has this step.");
  return response.blob();
}
