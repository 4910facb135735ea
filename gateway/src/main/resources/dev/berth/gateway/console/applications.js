// A model's applications, and who owns their fields.
import { constraints, count, dotted } from "./format.js";
import { html } from "./libraries.js";
import { List, usePage } from "./list.js";
import { Owners } from "./owners.js";
import { Card, Empty } from "./parts.js";
import { links } from "./route.js";

export function Applications({ model }) {
  const empty = html`
    <${Card}>
      <${Empty} title="No applications yet" command="berth add-unit NAME -m ${model}">
        An application is a set of like units. Apply a bundle, or add a unit:
      <//>
    <//>
  `;
  return html`
    <${List} of=${usePage(["models", model, "applications"], { units: 0, limit: 20 })} empty=${empty}>
      ${(applications) => applications.map((application) => card(model, application))}
    <//>
  `;
}

function card(model, application) {
  const { name, base, image, unitCount, owners } = application;
  const tools = html`
    <span class="quiet">${dotted(base, image, constraints(application.constraints))}</span>
    <a href=${links.machines(model, name)}>${count(unitCount, "unit")}</a>
  `;
  return html`
    <${Card} key=${name} title=${name} tools=${tools}>
      ${Object.keys(owners).length > 0 && html`<${Owners} owners=${owners} />`}
    <//>
  `;
}
