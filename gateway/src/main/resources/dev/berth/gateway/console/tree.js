// A page of machines as a tree of hosts, containers and units. The gateway lists each host before its containers.
import { count } from "./format.js";
import { Labels } from "./labels.js";
import { html, useState } from "./libraries.js";
import { State, Table, Tag } from "./parts.js";
import { links } from "./route.js";

const COLUMNS = { Machine: "", State: "", Address: "", Instance: "wide", Base: "wide", Labels: "wide" };
const MOST_UNITS = 8;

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
    ${machine.error ? html`<td class="toned failed" colspan="3">${machine.error.message}</td>` : whereabouts(machine)}
    <td class="wide"><${Labels} model=${model} labels=${machine.labels} /></td>
  </tr>
`;

const whereabouts = ({ addresses, instanceId, base }) => html`
  <td class="code">${addresses[0]}</td>
  <td class="code wide">${instanceId}</td>
  <td class="wide quiet">${base}</td>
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
