import { Box } from "@mui/material";
import { useEffect, useRef, useState, type ReactElement } from "react";

interface Props {
  label: string;
  maxHeight?: number;
  children: ReactElement;
}

/** A box that scrolls. While it has something to scroll to, the keyboard can stop at it. */
export function Scroller({ label, maxHeight, children }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const [overflows, setOverflows] = useState(false);
  useEffect(() => {
    const frame = box.current!;
    const observer = new ResizeObserver(() =>
      setOverflows(frame.scrollWidth > frame.clientWidth || frame.scrollHeight > frame.clientHeight),
    );
    observer.observe(frame);
    observer.observe(frame.firstElementChild!);
    return () => observer.disconnect();
  }, []);
  return (
    <Box
      ref={box}
      {...(overflows && { tabIndex: 0, role: "group", "aria-label": `Scroll ${label}` })}
      sx={{ overflow: "auto", width: "100%", maxHeight, outlineOffset: -2 }}
    >
      {children}
    </Box>
  );
}
