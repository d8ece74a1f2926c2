// A bad connection for one tab. It stays bad through a reload.
//
//   down     Routes whose requests never reach the server.
//   deaf     Routes whose requests do, but whose replies are lost.
//   stalled  Routes whose requests wait until the network is set again.
//   hung     Routes whose requests arrive, but whose replies wait until then.
//   delay    Milliseconds that a request and its reply each take.

(() => {
  const realFetch = window.fetch;
  const faults = () => JSON.parse(sessionStorage.getItem("network") ?? "{}");
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  window.setNetwork = (chosen) => {
    sessionStorage.setItem("network", JSON.stringify(chosen));
    dispatchEvent(new Event("online"));
  };

  window.fetch = async (url, options) => {
    const has = (fault) => faults()[fault]?.includes(url.split(/[/?]/)[2]);
    while (has("stalled")) await sleep(10);
    await sleep(faults().delay ?? 0);
    if (has("down")) throw new TypeError("The request was lost.");
    const response = await realFetch(url, options);
    await sleep(faults().delay ?? 0);
    while (has("hung")) await sleep(10);
    if (has("deaf")) throw new TypeError("The reply was lost.");
    return response;
  };
})();
