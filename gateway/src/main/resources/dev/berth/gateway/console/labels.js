import { html } from "./libraries.js";
import { links } from "./route.js";
import { byLabel } from "./search.js";

/** Each links to the machines that have it. A table's row has room for three. */
export function Labels({ model, labels, most = 3 }) {
  const all = Object.entries(labels);
  const label = ([key, value]) =>
    html`<a class="label" href=${links.machines(model, byLabel(key, value))}>${key}=${value}</a>`;
  return html`
    <span class="labels">
      ${all.slice(0, most).map(label)}${all.length > most && html`<span class="quiet">+${all.length - most}</span>`}
    </span>
  `;
}
