// Every model at a glance.
import { Activity } from "./activity.js";
import { number, sum } from "./format.js";
import { html } from "./libraries.js";
import { List, usePage } from "./list.js";
import { ModelTags } from "./model.js";
import { Bar, Card, Empty, Heading, Table } from "./parts.js";
import { links } from "./route.js";

const COLUMNS = {
  Model: "",
  Provider: "wide",
  Machines: "figure",
  "By state": "wide",
  Pending: "figure wide",
  "Failed or missing": "figure",
};

export function Models() {
  const empty = html`
    <${Empty} title="No models that this token can see" command="berth add-model NAME">
      A model is a set of machines on one provider. An admin can add one:
    <//>
  `;
  return html`
    <${Heading} title="Models" />
    <${Activity} />
    <${Card}>
      <${List} of=${usePage(["models"])} empty=${empty}>
        ${(models) => html`<${Table} columns=${COLUMNS}>${models.map(row)}<//>`}
      <//>
    <//>
  `;
}

function row(status) {
  const { name, provider, machines, maxMachines } = status;
  const broken = machines.failed + machines.missing;
  return html`
    <tr key=${name}>
      <td><a class="name" href=${links.machines(name)}>${name}</a> <${ModelTags} status=${status} /></td>
      <td class="wide">${provider}</td>
      <td class="figure">
        ${number(sum(Object.values(machines)))}
        ${maxMachines !== undefined && html`<span class="quiet"> of ${number(maxMachines)}</span>`}
      </td>
      <td class="wide"><${Bar} shares=${{ running: 0, ...machines }} /></td>
      <td class="figure wide ${machines.pending ? "" : "quiet"}">${number(machines.pending)}</td>
      <td class="figure ${broken ? "toned failed" : "quiet"}">${number(broken)}</td>
    </tr>
  `;
}
