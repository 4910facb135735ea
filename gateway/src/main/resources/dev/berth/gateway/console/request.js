// One request, followed until it ends.
import { Actions } from "./actions.js";
import { address } from "./api.js";
import { Causes } from "./causes.js";
import { moment, number, sentence } from "./format.js";
import { Items } from "./items.js";
import { html } from "./libraries.js";
import { useLive } from "./live.js";
import { pathTo } from "./model.js";
import { Owners } from "./owners.js";
import { Card, Facts, Heading, Live, Notice, Tag } from "./parts.js";
import { Plan } from "./plan.js";
import { hasProgress, isCarriedOut, isOpen, kind, Progress, RequestState, timeTaken } from "./progress.js";
import { links } from "./route.js";
import { byRequest } from "./search.js";

const MAKES_MACHINES = ["add-machines", "add-units", "scale", "apply"];

export function Request({ model, id }) {
  // Not the event stream: browsers allow a host six connections, which a few tabs of long requests would hold.
  const live = useLive(address(["models", model, "requests", id]), {
    pause: (summary) => (isOpen(summary) ? 400 : null),
  });
  const summary = live.data;
  const badges =
    summary &&
    html`
      <span role="status"><${RequestState} summary=${summary} /></span>
      <${Tag} when=${!isCarriedOut(summary)}>nothing was changed<//>
      <${Tag} when=${Boolean(summary.simulated)}>simulated<//>
    `;
  return html`
    <${Heading} path=${pathTo(model, "requests")} title=${id} badges=${badges}>
      ${summary && html`<${Actions} summary=${summary} />`}
    <//>
    <${Live} of=${live}>${() => html`<${Details} summary=${summary} />`}<//>
  `;
}

function Details({ summary }) {
  const { model, id, counts, errors, conflicts, expiresAt } = summary;
  const facts = {
    Op: kind(summary),
    Stack: summary.stack,
    Revision: summary.revision,
    Manager: summary.manager,
    Sender: summary.sender !== summary.manager && summary.sender,
    Provider: summary.provider,
    Sent: summary.acceptedAt && moment(summary.acceptedAt),
    [isOpen(summary) ? "Running for" : "Took"]: timeTaken(summary),
    "Lease ends": expiresAt && moment(expiresAt),
    Machines:
      MAKES_MACHINES.includes(summary.op) &&
      isCarriedOut(summary) &&
      html`<a href=${links.machines(model, byRequest(id))}>Those it made</a>`,
  };
  return html`
    <${Card}>
      <div class="outcome">
        <h2>${sentence(summary.message)}</h2>
        ${hasProgress(summary) && html`<${Counts} counts=${counts} />`}
      </div>
      <${Facts} of=${facts} />
    <//>
    ${summary.notices.map((notice) => html`<${Notice} message=${notice} />`)}
    ${errors.length > 0 && html`<${Causes} errors=${errors} />`}
    ${conflicts && html`<${Conflicts} conflicts=${conflicts} />`}
    ${counts.total > 0 && html`<${summary.steps ? Plan : Items} summary=${summary} />`}
  `;
}

const Counts = ({ counts }) => html`
  <${Progress} counts=${counts} />
  <div class="row">
    <span class="key succeeded"><strong>${number(counts.succeeded)}</strong> succeeded</span>
    <span class="key failed"><strong>${number(counts.failed)}</strong> failed</span>
    ${counts.pending > 0 && html`<span class="key"><strong>${number(counts.pending)}</strong> to go</span>`}
  </div>
`;

function Conflicts({ conflicts }) {
  const byField = Map.groupBy(conflicts, ({ field }) => field);
  const owners = Object.fromEntries([...byField].map(([field, all]) => [field, all.map(({ manager }) => manager)]));
  return html`<${Card} title="Fields that other managers own"><${Owners} owners=${owners} /><//>`;
}
