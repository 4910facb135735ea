// The items of a request that have ended.
import { dotted, sentence } from "./format.js";
import { Labels } from "./labels.js";
import { html } from "./libraries.js";
import { List, usePage } from "./list.js";
import { Card, Choices, Empty, State, Table } from "./parts.js";
import { isOpen } from "./progress.js";
import { filterLink, links, parameter } from "./route.js";

const COLUMNS = { Item: "figure least", State: "", Machine: "", Result: "", Labels: "wide" };

export function Items({ summary }) {
  const { counts } = summary;
  const state = parameter("state");
  const states = [
    { text: "All", href: filterLink({ state: null }), current: !state },
    ...["succeeded", "failed"].map((name) => ({
      text: sentence(name),
      href: filterLink({ state: name }),
      current: name === state,
      amount: counts[name],
    })),
  ];
  // The key reads the page once more when the request ends.
  return html`
    <${Card} title="Items" tools=${html`<${Choices} label="State" of=${states} />`}>
      <${Rows} key=${summary.state} summary=${summary} state=${state} />
    <//>
  `;
}

function Rows({ summary, state }) {
  const { model, id } = summary;
  const page = usePage(
    ["models", model, "requests", id, "items"],
    { state },
    { pause: () => (isOpen(summary) ? 1000 : null) },
  );
  const empty = isOpen(summary)
    ? html`<${Empty} title="None yet">Items are listed as they end.<//>`
    : html`<${Empty} title="No ${state} items" />`;
  return html`
    <${List} of=${page} empty=${empty}>
      ${(items) => html`<${Table} columns=${COLUMNS}>${items.map((item) => row(summary, item))}<//>`}
    <//>
  `;
}

function row({ model, dryRun }, item) {
  const { index, state, machine, unit, labels = {} } = item;
  return html`
    <tr key=${index}>
      <td class="figure quiet">${index}</td>
      <td><${State} state=${state} /></td>
      <td>
        ${machine && !dryRun ? html`<a class="name" href=${links.machine(model, machine)}>${machine}</a>` : machine}
        ${unit && html`<span class="quiet"> ${unit}</span>`}
      </td>
      ${result(item)}
      <td class="wide"><${Labels} model=${model} labels=${labels} /></td>
    </tr>
  `;
}

function result({ error, drift = [], instanceId, addresses = [] }) {
  if (error) {
    return html`<td class="toned failed">${error.message}</td>`;
  }
  return drift.length
    ? html`<td class="toned partial">drifted: ${drift.join(", ")}</td>`
    : html`<td class="code wraps">${dotted(instanceId, addresses[0])}</td>`;
}
