import { html, useEffect, useRef, useState } from "./libraries.js";
import { Trouble } from "./parts.js";
import { signIn } from "./session.js";

export function SignIn({ refused }) {
  const field = useRef();
  const [message, setMessage] = useState(refused && "the gateway no longer accepts your token");
  useEffect(() => {
    document.title = "Sign in · Berth";
    field.current.focus();
  }, []);

  function submit(event) {
    event.preventDefault();
    signIn(field.current.value.trim()).catch((problem) => {
      setMessage(problem.message);
      field.current.select();
    });
  }

  return html`
    <main class="sign-in">
      <form class="card" onSubmit=${submit}>
        <h1 class="brand"><img src="console/logo.svg" alt="" />Sign in to Berth</h1>
        <${Trouble} problem=${message && { message }} />
        <label>Token <input ref=${field} type="password" autocomplete="off" required /></label>
        <button class="primary">Sign in</button>
        <p class="quiet">
          Use any token that can read. A standalone keeps one in the file <code>token</code> in its data folder. This
          tab remembers it until you sign out or close it.
        </p>
      </form>
    </main>
  `;
}
