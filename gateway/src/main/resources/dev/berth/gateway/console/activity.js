// A chart of the items that succeeded and failed, by when their request ended.
import { address } from "./api.js";
import { count, number, sentence, sum } from "./format.js";
import { html, useState } from "./libraries.js";
import { useLive } from "./live.js";
import { Card, Choices, Live } from "./parts.js";
import { linkWith, parameter } from "./route.js";

const SPANS = ["hour", "day", "week"];
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

/** Of one model, or with none, of all that the token can see. */
export function Activity({ model }) {
  const span = parameter("span") || SPANS[0];
  const spans = SPANS.map((name) => ({ text: sentence(name), href: linkWith({ span: name }), current: name === span }));
  return html`
    <${Card} title="Throughput" tools=${html`<${Choices} label="Span" of=${spans} />`}>
      <${Live} of=${useLive(address(["activity"], { model, span }), { pause: () => 5000 })}>
        ${({ periods }) => html`<${Chart} key=${periods.length} periods=${periods} span=${span} />`}
      <//>
    <//>
  `;
}

/** The lowest round number that is not below this one. */
function ceiling(value) {
  const magnitude = 10 ** Math.floor(Math.log10(value));
  return [1, 2, 3, 4, 5, 6, 8, 10].find((step) => step * magnitude >= value) * magnitude;
}

function Chart({ periods, span }) {
  const [chosen, choose] = useState(null);
  const shown = chosen === null ? periods : [periods[chosen]];
  const total = (field) => sum(shown.map((period) => period[field]));
  const top = ceiling(Math.max(1, ...periods.map(({ succeeded, failed }) => succeeded + failed)));
  const clock = ({ start }) =>
    new Date(start).toLocaleString([], {
      weekday: span === "hour" ? undefined : "short",
      hour: "2-digit",
      minute: "2-digit",
    });
  const part = (state, amount) =>
    amount > 0 && html`<span class=${state} style=${{ height: `${(100 * amount) / top}%` }} />`;

  function move(event) {
    if (event.key in ARROWS) {
      event.preventDefault();
      choose(Math.max(0, Math.min(periods.length - 1, (chosen ?? periods.length) + ARROWS[event.key])));
    }
  }

  return html`
    <figure class="chart">
      <figcaption class="row" aria-live=${chosen === null ? "off" : "polite"}>
        <span class="key succeeded"><strong>${number(total("succeeded"))}</strong> items succeeded</span>
        <span class="key failed"><strong>${number(total("failed"))}</strong> failed</span>
        <span class="quiet">
          in ${count(total("requests"), "request")} that ended${" "}
          ${chosen === null ? `in the last ${span}` : `from ${clock(periods[chosen])}`}
        </span>
      </figcaption>
      <div class="scale quiet" aria-hidden="true"><span>${number(top)}</span><span>0</span></div>
      <div
        class="plot"
        tabindex="0"
        role="group"
        aria-label="Items in each period. The left and right arrows read them out."
        onKeyDown=${move}
        onBlur=${() => choose(null)}
        onPointerLeave=${() => choose(null)}
      >
        ${periods.map(
          ({ succeeded, failed }, index) => html`
            <div class=${index === chosen ? "chosen" : ""} onPointerEnter=${() => choose(index)}>
              ${part("failed", failed)}${part("succeeded", succeeded)}
            </div>
          `,
        )}
      </div>
      <div class="axis quiet" aria-hidden="true">
        <span>${clock(periods[0])}</span><span>${clock(periods[periods.length / 2])}</span><span>now</span>
      </div>
    </figure>
  `;
}
