// Chooses the page.
import { Applications } from "./applications.js";
import { html, render, useLayoutEffect } from "./libraries.js";
import { Machine } from "./machine.js";
import { Machines } from "./machines.js";
import { Model } from "./model.js";
import { Models } from "./models.js";
import { Card, Empty, Heading, Tag } from "./parts.js";
import { Request } from "./request.js";
import { Requests } from "./requests.js";
import { links, useRoute } from "./route.js";
import { signOut, useSession } from "./session.js";
import { SignIn } from "./sign-in.js";

const TABS = new Map([
  ["machines", Machines],
  ["applications", Applications],
  ["requests", Requests],
]);

function page([root, model, tab = "machines", ...rest]) {
  const id = rest.join("/");
  if (!root || (root === "models" && !model)) {
    return html`<${Models} />`;
  }
  if (root === "models" && !id && TABS.has(tab)) {
    return html`<${Model} key=${model} model=${model} tab=${tab} Tab=${TABS.get(tab)} />`;
  }
  if (root === "models" && (tab === "machines" || tab === "requests")) {
    return html`<${tab === "machines" ? Machine : Request} key=${`${model}/${id}`} model=${model} id=${id} />`;
  }
  return html`
    <${Heading} title="Not found" />
    <${Card}><${Empty} title="There is no such page">Start from <a href=${links.models}>the models</a>.<//><//>
  `;
}

function Console() {
  const { rights, refused } = useSession();
  const { path, segments } = useRoute();
  useLayoutEffect(() => void scrollTo(0, 0), [path]);
  if (!rights) {
    return html`<${SignIn} refused=${refused} />`;
  }
  return html`
    <header>
      <div class="row">
        <a class="brand" href=${links.models}><img src="console/logo.svg" alt="" />Berth</a>
        <div class="row end">
          <span class="quiet">${rights.name}</span>
          <${Tag} when=${rights.role !== rights.name}>${rights.role === "read" ? "read only" : rights.role}<//>
          <button onClick=${signOut}>Sign out</button>
        </div>
      </div>
    </header>
    <main>${page(segments)}</main>
  `;
}

render(html`<${Console} />`, document.body);
