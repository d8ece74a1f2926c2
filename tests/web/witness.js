// Notes what is on screen just before and just after each key, for test_random_sessions.py.
// It reads only what a person could see.

(() => {
  let watched, since, before;
  const look = () => {
    const card = document.getElementById("card");
    if (!card || card.hidden) return { query: null, heading: "" };
    return { query: Number(card.dataset.query), heading: card.querySelector("h2").textContent };
  };

  new MutationObserver(() => {
    if (look().query !== watched) [watched, since] = [look().query, performance.now()];
  }).observe(document, { subtree: true, attributes: true });

  addEventListener("keydown", () => (before = { ...look(), seenFor: performance.now() - since }), true);
  addEventListener("keydown", () => {
    const isWriting = document.activeElement.tagName === "TEXTAREA";
    window.witnessed = { before, after: look(), isWriting };
  });
})();
