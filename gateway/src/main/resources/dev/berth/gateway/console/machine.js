// One machine, and what is inside it.
import { address } from "./api.js";
import { constraints, count, mebibytes } from "./format.js";
import { Labels } from "./labels.js";
import { html } from "./libraries.js";
import { List, usePage } from "./list.js";
import { useLive } from "./live.js";
import { pathTo } from "./model.js";
import { Owners } from "./owners.js";
import { Card, Empty, Facts, Heading, Live, Notice, State, Tag, Time } from "./parts.js";
import { links } from "./route.js";
import { Tree } from "./tree.js";

export function Machine({ model, id }) {
  const live = useLive(address(["models", model, "machines"], { within: id, limit: 1 }));
  const machine = live.data?.items[0];
  const badges =
    machine && html`<${State} state=${machine.state} /><${Tag} when=${Boolean(machine.protect)}>protected<//>`;
  const missing = html`
    <${Card}>
      <${Empty} title="There is no ${id} in ${model}">
        It may have been removed: see <a href=${links.requests(model)}>the model's requests</a>.
      <//>
    <//>
  `;
  const title = `${id.includes("/") ? "Container" : "Machine"} ${id}`;
  return html`
    <${Heading} path=${pathTo(model, "machines")} title=${title} badges=${badges} />
    <${Live} of=${live}>${() => (machine ? html`<${Details} model=${model} machine=${machine} />` : missing)}<//>
  `;
}

function Details({ model, machine }) {
  const { id, parent, error, attempt, nextTryAt, expiresAt, request, labels, owners = {} } = machine;
  const facts = {
    Host: parent && html`<a href=${links.machine(model, parent)}>${parent}</a>`,
    Instance: machine.instanceId,
    Addresses: machine.addresses.join(", "),
    Base: machine.base,
    Image: machine.image,
    Zone: machine.zone,
    Constraints: constraints(machine.constraints),
    Hardware: constraints(machine.hardware),
    Disks: machine.disks.map(({ pool, size }) => `${mebibytes(size)} in ${pool || "the default pool"}`).join(", "),
    Units: machine.units.join(", "),
    "Made by": html`<a href=${links.request(model, request)}>${request}</a>`,
    "Lease ends": expiresAt && html`<${Time} at=${expiresAt} />`,
    "Next try": nextTryAt && html`<${Time} at=${nextTryAt} />, after ${count(attempt, "failure")}`,
    Labels: Object.keys(labels).length > 0 && html`<${Labels} model=${model} labels=${labels} most=${Infinity} />`,
  };
  return html`
    ${error && html`<${Notice} tone="failed" message=${error.message} hint=${error.hint} />`}
    <${Card}><${Facts} of=${facts} /><//>
    ${Object.keys(owners).length > 0 && html`<${Card} title="Who owns each field"><${Owners} owners=${owners} /><//>`}
    <${Containers} model=${model} host=${id} />
  `;
}

function Containers({ model, host }) {
  const page = usePage(["models", model, "machines"], { within: host });
  if (!page.data?.items.some(({ id }) => id !== host)) {
    return null;
  }
  return html`
    <${Card} title="Containers">
      <${List} of=${page}>${(machines) => html`<${Tree} model=${model} machines=${machines} />`}<//>
    <//>
  `;
}
