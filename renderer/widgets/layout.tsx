import { Alert, Box, Card, CircularProgress, Stack, Typography } from "@mui/material";
import { useEffect, useRef, useState, type ReactNode, type Ref } from "react";

interface Titled {
  title: ReactNode;
  subtitle?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Hint({ children }: { children: ReactNode }) {
  return (
    <Typography variant="body2" component="div" sx={{ color: "text.secondary", overflowWrap: "anywhere" }}>
      {children}
    </Typography>
  );
}

export function Row({ children, wrap = false }: { children: ReactNode; wrap?: boolean }) {
  return (
    <Box sx={{ display: "flex", alignItems: "center", gap: 1, flexWrap: wrap ? "wrap" : "nowrap" }}>
      {children}
    </Box>
  );
}

interface HeadingProps extends Titled {
  level: "h1" | "h2" | "h3";
  /** Lets the focus be moved to the title. */
  ref?: Ref<HTMLHeadingElement>;
}

export function Heading({ level, title, subtitle, actions, ref }: HeadingProps) {
  return (
    <Box sx={{ display: "flex", alignItems: "start", columnGap: 2, rowGap: 1, flexWrap: "wrap" }}>
      <Stack spacing={0.5} sx={{ flex: `1 1 ${subtitle ? 200 : 140}px`, minWidth: 0 }}>
        <Typography
          ref={ref}
          tabIndex={ref ? -1 : undefined}
          variant={level}
          sx={{ overflowWrap: "anywhere" }}
        >
          {title}
        </Typography>
        {subtitle && <Hint>{subtitle}</Hint>}
      </Stack>
      {actions && <Row wrap>{actions}</Row>}
    </Box>
  );
}

let hasShownAPage = false;

/** The keyboard goes on from a new page's title. At launch it starts from the top of the window. */
function useFocusOnArrival() {
  const title = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (hasShownAPage && !document.activeElement?.closest("[role=dialog]")) title.current!.focus();
    hasShownAPage = true;
  }, []);
  return title;
}

/** A screen that scrolls on its own. Its contents can respond to its width with container queries. */
export function Page({
  children,
  maxWidth = 1320,
  fillsWindow,
  subtitle,
  ...heading
}: Titled & { maxWidth?: number; fillsWindow?: boolean }) {
  const title = useFocusOnArrival();
  return (
    <Box sx={{ flex: 1, minWidth: 0, overflowY: "auto" }}>
      <Stack
        spacing={2}
        sx={{
          maxWidth,
          mx: "auto",
          p: 3,
          containerType: "inline-size",
          ...(fillsWindow && { maxWidth: "none", minHeight: "100%", pb: 1.5 }),
        }}
      >
        <div>
          <Heading ref={title} level="h1" {...heading} />
          {subtitle && <Hint>{subtitle}</Hint>}
        </div>
        {children}
      </Stack>
    </Box>
  );
}

export function Section({ children, ...heading }: Titled) {
  const label = typeof heading.title === "string" ? heading.title : undefined;
  return (
    <Card
      component="section"
      aria-label={label}
      sx={{ p: 2.5, scrollMarginTop: 16, minWidth: 0, flexShrink: 0 }}
    >
      <Stack spacing={2}>
        <Heading level="h2" {...heading} />
        {children}
      </Stack>
    </Card>
  );
}

/** As many columns as fit. */
export function Columns({ minWidth, children }: { minWidth: number; children: ReactNode }) {
  const gridTemplateColumns = `repeat(auto-fill, minmax(min(${minWidth}px, 100%), 1fr))`;
  return <Box sx={{ display: "grid", gap: 2, gridTemplateColumns }}>{children}</Box>;
}

const LATE_MILLISECONDS = 500;

/** Stands in for data that has not arrived, or could not. Most arrives sooner than a spinner is worth drawing. */
export function Waiting({ error }: { error: Error | null }) {
  const [isLate, setLate] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLate(true), LATE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <Box aria-busy={error === null} sx={{ flex: 1, p: 3, textAlign: "center" }}>
      {error ? (
        <Alert severity="error" sx={{ textAlign: "left" }}>
          {error.message}
        </Alert>
      ) : (
        isLate && <CircularProgress size={24} aria-label="Loading" />
      )}
    </Box>
  );
}

export function Swatch({ colour, isOutline = false }: { colour: string; isOutline?: boolean }) {
  const look = isOutline ? { border: `1.5px dashed ${colour}` } : { background: colour };
  return (
    <Box
      component="span"
      sx={{ display: "inline-block", width: 12, height: 12, borderRadius: "3px", flexShrink: 0 }}
      style={look}
    />
  );
}

/** `children` come before the items, as a heading. */
export function Legend({
  items,
  children,
}: {
  items: { label: string; colour: string; isOutline?: boolean }[];
  children?: ReactNode;
}) {
  return (
    <Box sx={{ display: "flex", flexWrap: "wrap", columnGap: 2, rowGap: 0.5 }}>
      {children}
      {items.map(({ label, colour, isOutline }, index) => (
        <Row key={index}>
          <Swatch colour={colour} isOutline={isOutline} />
          <Typography variant="body2">{label}</Typography>
        </Row>
      ))}
    </Box>
  );
}
