// A model's requests, newest first.
import { Activity } from "./activity.js";
import { number, sentence } from "./format.js";
import { html } from "./libraries.js";
import { List, usePage } from "./list.js";
import { Card, Choices, Empty, Table, Time } from "./parts.js";
import { hasProgress, isOpen, kind, Progress, RequestState, timeTaken } from "./progress.js";
import { filterLink, links, parameter } from "./route.js";
import { SearchBox } from "./search-box.js";

const STATES = ["", "running", "succeeded", "partial", "failed", "rejected", "cancelled"];
const COLUMNS = {
  Request: "",
  State: "",
  Progress: "wide",
  Items: "figure wide",
  Manager: "wide",
  Sent: "wide",
  Took: "figure wide",
};

export function Requests({ model, status }) {
  const [request, state] = ["search", "state"].map(parameter);
  const page = usePage(
    ["models", model, "requests"],
    { request, state },
    { pause: ({ items }) => (items.some(isOpen) ? 750 : 2000) },
  );
  const states = STATES.map((name) => ({
    text: sentence(name || "all"),
    href: filterLink({ state: name }),
    current: name === state,
  }));
  const empty = html`
    <${Empty} title=${request || state ? "No requests match" : "No requests lately"}>
      Requests are kept for 30 days${request && ", and found by their whole id"}.
    <//>
  `;
  return html`
    ${status && html`<${Activity} model=${model} />`}
    <div class="row">
      <${SearchBox} label="Find a request" placeholder="Request id" />
      <${Choices} label="State" of=${states} />
    </div>
    <${Card}>
      <${List} of=${page} empty=${empty}>
        ${(summaries) => html`<${Table} columns=${COLUMNS}>${summaries.map(row)}<//>`}
      <//>
    <//>
  `;
}

const row = (summary) => html`
  <tr key="${summary.id} ${summary.acceptedAt}">
    <td>
      <a class="name" href=${links.request(summary.model, summary.id)}>${summary.id}</a>
      <div class="quiet brief">${kind(summary)} · ${summary.message}</div>
    </td>
    <td><${RequestState} summary=${summary} /></td>
    <td class="wide">${hasProgress(summary) && html`<${Progress} counts=${summary.counts} />`}</td>
    <td class="figure wide">${summary.counts.total > 0 && number(summary.counts.total)}</td>
    <td class="wide">${summary.manager}</td>
    <td class="wide quiet"><${Time} at=${summary.acceptedAt} /></td>
    <td class="figure wide quiet">${timeTaken(summary)}</td>
  </tr>
`;
