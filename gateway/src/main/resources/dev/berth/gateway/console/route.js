// The place in the console, which is all in the URL's fragment: every view can be linked to, and Back works.
import { address } from "./api.js";
import { useLayoutEffect, useState } from "./libraries.js";

const link = (segments, parameters) => `#/${address(segments, parameters)}`;

export const links = {
  models: link([]),
  machines: (model, search) => link(["models", model, "machines"], { search }),
  machine: (model, id) => link(["models", model, "machines", ...id.split("/")]),
  applications: (model) => link(["models", model, "applications"]),
  requests: (model) => link(["models", model, "requests"]),
  request: (model, id) => link(["models", model, "requests", id]),
};

export function route() {
  const [, path, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  // This decodes as decodeURIComponent does, but does not throw on a mangled link.
  const decode = (segment) => new URLSearchParams(`=${segment.replaceAll("+", "%2B")}`).get("");
  return { path, segments: path.split("/").filter(Boolean).map(decode), query: new URLSearchParams(query) };
}

export function useRoute() {
  const [current, setCurrent] = useState(route);
  useLayoutEffect(() => addEventListener("hashchange", () => setCurrent(route())), []);
  return current;
}

export const parameter = (name) => route().query.get(name) ?? "";

/** A link to this view with some parameters changed. */
export function linkWith(changes) {
  const { segments, query } = route();
  const kept = Object.fromEntries([...query.keys()].map((name) => [name, query.getAll(name)]));
  return link(segments, { ...kept, ...changes });
}

/** The same, from the list's first page. */
export const filterLink = (changes) => linkWith({ ...changes, after: null });

/** The cursors that led to this page of a list. The last one is the page's own. */
export const trail = () => route().query.getAll("after");
