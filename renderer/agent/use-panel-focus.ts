import { useEffect, useRef } from "react";

/** Takes the focus to a panel's title for each new subject, and back to where it came from when the panel closes. */
export function usePanelFocus(subject: unknown) {
  const title = useRef<HTMLHeadingElement>(null);
  const opener = useRef<HTMLElement>(null);
  useEffect(() => {
    const focused = document.activeElement as HTMLElement;
    if (focused !== document.body && !title.current!.closest("aside")!.contains(focused))
      opener.current = focused;
    title.current!.focus();
  }, [subject]);
  useEffect(
    () => () => {
      if (document.activeElement !== document.body) return;
      const fallback = document.querySelector<HTMLElement>("[role=tab][aria-selected=true]");
      (opener.current?.isConnected ? opener.current : fallback)?.focus({ preventScroll: true });
    },
    [],
  );
  return title;
}
