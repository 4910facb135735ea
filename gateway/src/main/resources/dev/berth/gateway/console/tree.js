// A page of machines as a tree of hosts, containers and units. The gateway lists each host before its containers.
import { count } from "./format.js";
import { html, useState } from "./libraries.js";
import { State, Table, Tag } from "./parts.js";
import { links } from "./route.js";
import { byLabel } from "./search.js";

const COLUMNS = { Machine: "", State: "", Address: "", Instance: "wide", Base: "wide", Labels: "wide" };
const MOST_UNITS = 8;
const MOST_LABELS = 3;

export function Labels({ model, labels, most = Infinity }) {
  const all = Object.entries(labels);
  return html`
    <span class="labels">
      ${all
        .slice(0, most)
        .map(
          ([key, value]) =>
            html`<a class="label" href=${links.machines(model, byLabel(key, value))}>${key}=${value}</a>`,
        )}
      ${all.length > most && html`<span class="quiet">+${all.length - most}</span>`}
    </span>
  `;
}

export function Tree({ model, machines }) {
  const [closed, setClosed] = useState({});
  const listed = new Set(machines.map(({ id }) => id));
  const children = Map.groupBy(machines, ({ parent }) => (listed.has(parent) ? parent : null));

  function branch(machine, depth) {
    const { id, units } = machine;
    const containers = children.get(id) ?? [];
    const toggle =
      containers.length + units.length > 0 &&
      html`
        <button
          class="twisty"
          aria-label="What is in ${id}"
          aria-expanded=${!closed[id]}
          onClick=${() => setClosed({ ...closed, [id]: !closed[id] })}
        />
      `;
    const inside = closed[id]
      ? []
      : [...unitRows(model, machine, depth + 1), ...containers.flatMap((each) => branch(each, depth + 1))];
    return [machineRow(model, machine, depth, toggle), ...inside];
  }

  return html`<${Table} columns=${COLUMNS}>${children.get(null).flatMap((machine) => branch(machine, 0))}<//>`;
}

const machineRow = (model, machine, depth, toggle) => html`
  <tr key=${machine.id} class=${depth ? "nested" : ""}>
    <td class="node" style=${{ "--depth": depth }}>
      ${toggle}<a class="name" href=${links.machine(model, machine.id)}>${machine.id}</a>
      <${Tag} when=${Boolean(machine.protect)}>protected<//>
    </td>
    <td><${State} state=${machine.state} /></td>
    ${
      machine.error
        ? html`<td class="toned failed" colspan="3">${machine.error.message}</td>`
        : html`
          <td class="code">${machine.addresses[0]}</td>
          <td class="code wide">${machine.instanceId}</td>
          <td class="wide quiet">${machine.base}</td>
        `
    }
    <td class="wide"><${Labels} model=${model} labels=${machine.labels} most=${MOST_LABELS} /></td>
  </tr>
`;

function unitRows(model, { id, units }, depth) {
  const leaf = (key, text, href) => html`
    <tr key="${id} ${key}" class="nested">
      <td class="node unit" colspan="6" style=${{ "--depth": depth }}><a href=${href}>${text}</a></td>
    </tr>
  `;
  const rest = units.length - MOST_UNITS;
  return [
    ...units.slice(0, MOST_UNITS).map((unit) => leaf(unit, unit, links.machines(model, unit.split("/")[0]))),
    ...(rest > 0 ? [leaf("rest", `and ${count(rest, "more unit")}`, links.machine(model, id))] : []),
  ];
}
