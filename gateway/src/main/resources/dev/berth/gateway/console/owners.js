import { html } from "./libraries.js";
import { Table, Tag } from "./parts.js";

/** The managers of each field, by the field's path. */
export const Owners = ({ owners }) => html`
  <${Table} columns=${{ Field: "half", "Owned by": "" }}>
    ${Object.entries(owners).map(
      ([field, managers]) => html`
        <tr key=${field}>
          <td class="code wraps">${field}</td>
          <td>${managers.join(", ")} <${Tag} when=${managers.length > 1}>shared<//></td>
        </tr>
      `,
    )}
  <//>
`;
