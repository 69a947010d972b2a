import { Link } from "@mui/material";
import { Row, Section } from "../widgets/layout.tsx";

function scrollTo(title: string): void {
  document.querySelector(`section[aria-label="${CSS.escape(title)}"]`)?.scrollIntoView({ block: "start" });
}

/** Jumps to the sections of a long form. */
export function Contents({ titles }: { titles: string[] }) {
  return (
    <Section title="On this page">
      <Row wrap>
        {titles.map((title) => (
          <Link key={title} component="button" variant="body2" sx={{ mr: 1 }} onClick={() => scrollTo(title)}>
            {title}
          </Link>
        ))}
      </Row>
    </Section>
  );
}
