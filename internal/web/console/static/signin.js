import { request } from "./lib/api.js";
import { fill, h } from "./lib/dom.js";

/** Asks for a token, and loads the address again once the server has taken it. */
export function showSignIn() {
  const token = h("input", { type: "password", id: "token", required: true, autocomplete: "current-password" });
  const problem = h("p", { class: "problem", role: "alert" });
  /** @param {SubmitEvent} event */
  function signIn(event) {
    event.preventDefault();
    request("POST", "api/session", { token: token.value.trim() }).then(() => location.reload(), (error) => {
      fill(problem, error.message);
      token.select();
    });
  }
  document.title = "Sign in · Kerf";
  fill(document.body, h("main", { class: "sign-in" }, h("form", { class: "panel stack", onsubmit: signIn },
    h("h1", { class: "brand" }, "Sign in to Kerf"),
    h("p", { class: "muted" }, "Whoever runs this server can make you a token with ", h("code", null, "kerf token create"), "."),
    h("label", { class: "field" }, "Token", token), problem,
    h("button", { class: "primary" }, "Sign in"))));
  token.focus();
}
