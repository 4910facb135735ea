// What a model's tabs share.
import { address } from "./api.js";
import { constraints, dotted, sentence } from "./format.js";
import { html } from "./libraries.js";
import { useLive } from "./live.js";
import { Choices, Heading, Notice, Tag, Trouble } from "./parts.js";
import { links } from "./route.js";

export const ModelTags = ({ status }) => html`
  <${Tag} when=${status.simulated}>simulated<//>
  <${Tag} when=${Object.keys(status.blocks).length > 0} tone="partial">blocked<//>
  <${Tag} when=${status.removing} tone="partial">being destroyed<//>
`;

/** The breadcrumb of a page under one of a model's tabs. */
export const pathTo = (model, tab) => [
  ["Models", links.models],
  [model, links.machines(model)],
  [sentence(tab), links[tab](model)],
];

export function Model({ model, tab, Tab }) {
  const { data: status, problem } = useLive(address(["models", model]));
  const tabs = ["machines", "applications", "requests"].map((name) => ({
    text: sentence(name),
    href: links[name](model),
    current: name === tab,
  }));
  // A destroyed model's requests can still be read.
  const unreadable = problem?.status < 500 && tab !== "requests";
  return html`
    <${Heading} path=${[["Models", links.models]]} title=${model} badges=${status && ModelTags({ status })}>
      <span class="quiet">
        ${status && dotted(status.provider, status.base, constraints(status.constraints))}
      </span>
    <//>
    ${Object.entries(status?.blocks ?? {}).map(
      ([level, message]) => html`<${Notice} tone="partial" message="Blocked: ${level}">${message}<//>`,
    )}
    <${Choices} label="Parts of the model" look="tabs" of=${tabs} />
    ${unreadable ? html`<${Trouble} problem=${problem} />` : html`<${Tab} model=${model} status=${status} />`}
  `;
}
