// A request's errors, as the gateway has grouped them.
import { count, dotted, number, sentence } from "./format.js";
import { html } from "./libraries.js";
import { Card, Tag } from "./parts.js";

const MOST_SAMPLES = 10;

export const Causes = ({ errors }) => html`
  <${Card} title="Errors" tools=${html`<span class="quiet">${count(errors.length, "cause")}</span>`}>
    <ul class="causes">${errors.map(cause)}</ul>
  <//>
`;

function cause({ code, message, count: times, items, retryable, hint, field, at }) {
  const samples = items.slice(0, MOST_SAMPLES);
  const places = [
    at && `${at.file ?? "bundle"}:${at.line}:${at.column}`,
    field,
    samples.length > 0 &&
      `${times === 1 ? "item" : "items"} ${samples.join(", ")}${times > samples.length ? ", …" : ""}`,
  ];
  return html`
    <li>
      <strong class="times toned failed">${number(times)}×</strong>
      <div>
        <p class="message">${message}</p>
        ${hint && html`<p>${sentence(hint)}</p>`}
        <p class="quiet">
          <code>${code}</code> ${dotted(...places)}
          <${Tag} when=${retryable}>a retry may succeed<//>
        </p>
      </div>
    </li>
  `;
}
