import { Link } from "@mui/material";
import { Row, Section } from "../widgets/layout.tsx";

function goTo(title: string): void {
  const section = document.querySelector<HTMLElement>(`section[aria-label="${CSS.escape(title)}"]`);
  if (section === null) return;
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
  section.scrollIntoView({ block: "start" });
}

/** Jumps to the sections of a long form. */
export function Contents({ titles }: { titles: string[] }) {
  return (
    <Section title="On this page">
      <Row wrap>
        {titles.map((title) => (
          <Link key={title} component="button" variant="body2" sx={{ mr: 1 }} onClick={() => goTo(title)}>
            {title}
          </Link>
        ))}
      </Row>
    </Section>
  );
}
