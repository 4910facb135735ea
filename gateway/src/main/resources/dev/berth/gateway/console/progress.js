// How far a request has come.
import { duration } from "./format.js";
import { html } from "./libraries.js";
import { Bar, State } from "./parts.js";

export const isOpen = ({ state }) => state === "accepted" || state === "running";

export const isCarriedOut = ({ state, dryRun }) => !dryRun && state !== "rejected";

export const hasProgress = (summary) => summary.counts.total > 0 && isCarriedOut(summary);

/** A running request is under way, where a running machine has arrived, so it has the colour of what is pending. */
export const RequestState = ({ summary }) =>
  html`<${State} state=${summary.state} tone=${isOpen(summary) ? "pending" : summary.state} />`;

export const Progress = ({ counts: { succeeded, failed, pending } }) =>
  html`<${Bar} shares=${{ succeeded, failed, remaining: pending }} />`;

export const timeTaken = ({ acceptedAt, endedAt }) =>
  acceptedAt !== endedAt && duration(new Date(endedAt ?? Date.now()) - new Date(acceptedAt));

export const kind = ({ op, dryRun }) => (dryRun ? (op === "apply" ? "plan" : `${op}, dry run`) : op);
