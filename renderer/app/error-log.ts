function record(error: unknown): void {
  window.desktop?.logError((error instanceof Error && error.stack) || String(error));
}

/** For an error that was caught, and would otherwise reach neither the console nor the desktop's log. */
export function logError(error: unknown): void {
  console.error(error);
  record(error);
}

export function logUncaughtErrors(): void {
  window.addEventListener("error", ({ error, message }) => record(error ?? message));
  window.addEventListener("unhandledrejection", ({ reason }) => record(reason));
}
