// Loaded into the Appium server that vibetest starts. vibetest holds the other end of standard
// input, so the server ends when vibetest does, even if that was killed.

const GRACE_MS = 10000;

// Once vibetest has gone, nobody reads the log.
process.stdout.on("error", () => {});
process.stderr.on("error", () => {});

process.stdin.resume().once("close", () => {
  // On Windows, Node ends its children itself.
  if (process.platform !== "win32") {
    process.on("exit", () => process.kill(-process.pid, "SIGKILL"));
  }
  setTimeout(() => process.exit(), GRACE_MS);
  // Appium's own handler ends the session. It has none while it is still starting.
  if (!process.emit("SIGTERM")) {
    process.exit();
  }
});
// A server that fails to start must still be able to exit.
process.stdin.unref();
