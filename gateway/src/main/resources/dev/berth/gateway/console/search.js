// The words of the machines' search box, and the API's filters that they stand for.

const WORD = /(?:"(?:\\.|[^"\\])*"|\S)+/g;
const QUOTED = /"((?:\\.|[^"\\])*)"/g;
const MACHINE = /^\d+(\/[a-z]+\/\d+)*$/;
const REQUEST = "request:";

export function filters(search) {
  const found = { label: [], name: [], request: [], within: [] };
  for (const typed of search.match(WORD) ?? []) {
    const word = typed.replace(QUOTED, (all, inside) => inside.replace(/\\(.)/g, "$1"));
    if (typed.startsWith(REQUEST)) {
      found.request.push(word.slice(REQUEST.length));
    } else if (word.includes("=")) {
      found.label.push(word);
    } else {
      found[MACHINE.test(word) ? "within" : "name"].push(word);
    }
  }
  return found;
}

export const byRequest = (id) => REQUEST + id;

export function byLabel(key, value) {
  const word = `${key}=${value}`;
  return /[\s"]/.test(word) || word.startsWith(REQUEST) ? `"${word.replace(/["\\]/g, "\\$&")}"` : word;
}
