// The server without inotify. Only in a user namespace can a test take that away.
import { test } from "node:test";
import { BROKEN, SUM, Tree, eventually } from "./server.js";

test("it follows the tree when the system allows no inotify watch", async (t) => {
  const changing = new Tree({ "a.ll": SUM });
  t.after(() => changing.remove());
  // The limit is that of a new user namespace, so it holds for this server alone.
  const withoutWatches = ["unshare", "--map-root-user", "sh", "-c", 'echo 0 >/proc/sys/user/max_inotify_watches && exec "$@"', "sh"];
  const live = await changing.serve([], ".", withoutWatches);
  for (const [text, paths] of [[BROKEN, "a.ll"], [SUM, ""]]) {
    changing.write("a.ll", text);
    await eventually(async () => `${await live.pathsWith("verdict:invalid")}` === paths);
  }
});
