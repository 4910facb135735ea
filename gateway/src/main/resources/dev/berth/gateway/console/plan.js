// The steps of a plan or an apply, as a diff.
import { constraint, count, number } from "./format.js";
import { html } from "./libraries.js";
import { List, usePage } from "./list.js";
import { Card, Empty, Tag } from "./parts.js";
import { isOpen } from "./progress.js";
import { ask } from "./session.js";

const SIGNS = { create: "+", update: "~", replace: "±", delete: "−", same: "=" };
const FOLD_FROM = 5;

export function Plan({ summary }) {
  const { steps, state, dryRun } = summary;
  const title = dryRun ? "Plan" : state === "rejected" ? "Refused steps" : "Steps";
  const totals = Object.keys(SIGNS)
    .filter((step) => steps[step] > 0)
    .map(
      (step) => html`<${Tag} tone=${step}>${number(steps[step])} ${step === "same" ? "unchanged" : `to ${step}`}<//>`,
    );
  // The key reads the page once more when the request ends.
  return html`
    <${Card} title=${title} tools=${totals}>
      <${Diff} key=${state} summary=${summary} />
    <//>
  `;
}

/** The next page that has something to show, without its unchanged resources. */
async function readChanges(path) {
  const [list, query] = path.split("?");
  const parameters = new URLSearchParams(query);
  for (;;) {
    const { items, next } = await ask(`${list}?${parameters}`);
    const changed = items.filter(({ step, error }) => step !== "same" || error);
    if (changed.length || !next) {
      return { items: changed, next };
    }
    parameters.set("after", next);
  }
}

function Diff({ summary }) {
  const page = usePage(
    ["models", summary.model, "requests", summary.id, "items"],
    { limit: 1000 },
    { read: readChanges, pause: () => (isOpen(summary) ? 2000 : null) },
  );
  const { same, ...changes } = summary.steps;
  const empty = Object.values(changes).some(Boolean)
    ? html`<${Empty} title="No steps have ended">${isOpen(summary) && "They are listed as they do."}<//>`
    : html`<${Empty} title="No changes">The model already matches the bundle.<//>`;
  const draw = (items) => html`<ul class="diff">${fold(items).map((group) => step(group, summary.message))}</ul>`;
  return html`<${List} of=${page} empty=${empty}>${draw}<//>`;
}

/** Groups the steps that do the same thing to like resources, where there are enough of them. */
function fold(items) {
  const named = items.map((item) => {
    const [type, ...name] = (item.urn ?? "").split(":").slice(4);
    return { ...item, type, name: name.join(":") };
  });
  const alike = Map.groupBy(named, ({ step, type, unit, changes, error }) =>
    JSON.stringify([step, type, unit?.split("/")[0], changes, error?.message]),
  );
  return [...alike.values()]
    .flatMap((group) => (group.length >= FOLD_FROM ? [group] : group.map((item) => [item])))
    .sort(([one], [other]) => one.index - other.index);
}

/** An error that is the whole request's `verdict` is not said again for each step. */
function step(group, verdict) {
  const [{ index, step, type, name, machine, changes = [], error }] = group;
  // Any other step names the machine that it would make.
  const existing = (step === "update" || step === "delete") && machine;
  const subject =
    group.length > 1
      ? html`${count(group.length, type)}: <strong>${name}</strong> … <strong>${group.at(-1).name}</strong>`
      : html`${type} <strong>${name}</strong>${existing && html`<span class="quiet"> (machine ${existing})</span>`}`;
  return html`
    <li key=${index} class=${step}>
      <p class="step">
        <span class="sign" aria-hidden="true">${SIGNS[step]}</span><span class="toned">${step}</span> ${subject}
      </p>
      ${changes.map(change)}
      ${error && error.message !== verdict && html`<p class="toned failed">failed: ${error.message}</p>`}
    </li>
  `;
}

function change({ field, from, to, replaces }) {
  const [, key] = field.match(/^constraints\.(.*)/) ?? [];
  return html`
    <p>
      <span class="quiet">${field}: </span>
      ${from !== undefined && html`<del>${constraint(key, from)}</del> → `}
      ${to === undefined ? html`<span class="quiet">unset</span>` : html`<ins>${constraint(key, to)}</ins>`}
      <${Tag} when=${Boolean(replaces)} tone="replace">forces replacement<//>
    </p>
  `;
}
