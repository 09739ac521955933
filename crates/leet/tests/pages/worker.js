const jobs = {
  fetch: () => fetch("/effect", { method: "POST", body: "worker" }),
  socket: () => new WebSocket(`ws://${location.host}/never`).send("hello"),
  fail: async () => {
    void Promise.reject(new Error("The worker gave up"));
    await fetch("/status/500");
  },
};
Promise.resolve(jobs[location.search.slice(1)]()).finally(() => self.postMessage("done"));
