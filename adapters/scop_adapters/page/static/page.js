// The page works without this, but for signing in by a link.

const signIn = document.querySelector("#sign-in");

function signInByLink() {
  if (signIn && location.hash.length > 1) {
    signIn.elements.token.value = location.hash.slice(1);
    history.replaceState(null, "", location.pathname);
    signIn.submit();
  }
}
signInByLink();
addEventListener("hashchange", signInByLink);

for (const input of document.querySelectorAll("input[data-limit]")) {
  input.addEventListener("change", () => {
    const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
    input.setCustomValidity(size > input.dataset.limit ? input.dataset.tooBig : "");
    input.reportValidity();
  });
}
