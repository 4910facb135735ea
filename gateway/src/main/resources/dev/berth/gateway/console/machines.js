// A model's machines, with search and filters.
import { sentence, sum } from "./format.js";
import { html } from "./libraries.js";
import { List, usePage } from "./list.js";
import { Card, Choices, Empty } from "./parts.js";
import { filterLink, links, parameter } from "./route.js";
import { SearchBox } from "./search-box.js";
import { filters } from "./search.js";
import { Tree } from "./tree.js";

export function Machines({ model, status }) {
  const [search, state, topLevel] = ["search", "state", "topLevel"].map(parameter);
  const page = usePage(["models", model, "machines"], { ...filters(search), state, topLevel });
  const census = status?.machines ?? {};
  // The gateway counts whole models, not what a search finds.
  const counted = (amount) => (status && !search && !topLevel ? amount : undefined);
  const states = [
    { text: "All", href: filterLink({ state: null }), current: !state, amount: counted(sum(Object.values(census))) },
    ...Object.entries(census)
      .filter(([name, amount]) => amount > 0 || name === state)
      .map(([name, amount]) => ({
        text: sentence(name),
        href: filterLink({ state: name }),
        current: name === state,
        amount: counted(amount),
      })),
  ];
  const empty =
    search || state
      ? html`
          <${Empty} title="No machines match">
            Search by whole values: a machine <code>3/lxd/0</code>, an application <code>web</code>, a unit${" "}
            <code>web/2</code>, a label <code>tier=data</code>, an address, an instance id, or${" "}
            <code>request:ID</code>. Or <a href=${links.machines(model)}>show them all</a>.
          <//>
        `
      : html`<${Empty} title="No machines yet" command="berth add-machine -m ${model}">Add the first with:<//>`;
  return html`
    <div class="row">
      <${SearchBox} label="Search machines" placeholder="Machine, application, unit, address or label=value" />
      <${Choices} label="State" of=${states} />
      <label class="check">
        <input
          type="checkbox"
          checked=${Boolean(topLevel)}
          onChange=${({ target }) => (location.hash = filterLink({ topLevel: target.checked }))}
        />
        Hide containers
      </label>
    </div>
    <${Card}>
      <${List} of=${page} empty=${empty}>${(machines) => html`<${Tree} model=${model} machines=${machines} />`}<//>
    <//>
  `;
}
