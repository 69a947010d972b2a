import { Box, Button, Stack, TextField, Typography } from "@mui/material";
import { useState } from "react";
import { CHROMIUM_NOTICES_URL } from "../../electron/bridge.ts";
import type { Output } from "../../engine/api/shared.ts";
import { useEngine } from "../api/queries.ts";
import { plural } from "../app/format.ts";
import { Hint, Page, Section, Waiting } from "../widgets/layout.tsx";
import { LicenceText } from "./licence-text.tsx";

const FIRST_ROWS = 12;

function Software({ software }: Pick<Output<"notices">, "software">) {
  const [search, setSearch] = useState("");
  const [showsAll, setShowsAll] = useState(false);
  const found = software.filter(({ name, licence }) =>
    `${name} ${licence}`.toLowerCase().includes(search.trim().toLowerCase()),
  );
  const shown = showsAll ? found : found.slice(0, FIRST_ROWS);
  const actions = (
    <>
      {window.desktop && (
        <Button href={CHROMIUM_NOTICES_URL} target="_blank">
          Chromium's notices
        </Button>
      )}
      <TextField
        type="search"
        label="Name or licence"
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
    </>
  );
  return (
    <Section
      title="Software"
      subtitle={`${plural(software.length, "package")} by other people, each under its own licence.`}
      actions={actions}
    >
      <Box>
        {shown.map((notice) => (
          <LicenceText key={`${notice.name} ${notice.version}`} {...notice} />
        ))}
        {found.length === 0 && <Hint>No package has that name or licence.</Hint>}
      </Box>
      {shown.length < found.length && (
        <Button onClick={() => setShowsAll(true)} sx={{ alignSelf: "start" }}>
          Show all {found.length}
        </Button>
      )}
    </Section>
  );
}

export function AboutPage() {
  const { data: notices, error } = useEngine("notices", {}, { isLasting: true });
  if (!notices) return <Waiting error={error} />;
  const { program, data, software } = notices;

  return (
    <Page title="About Populace" subtitle={`Version ${program.version}`} maxWidth={900}>
      <Section
        title="Licence"
        subtitle="You may use, change and pass on Populace's code. It comes with no warranty. The data and software below, and any model that you download, have their own terms."
      >
        <LicenceText name={`${program.licence} licence`} text={program.text} />
      </Section>
      <Section title="Data">
        {data.map(({ title, paragraphs, licences }) => (
          <Stack key={title} spacing={1}>
            <Typography variant="h3">{title}</Typography>
            {paragraphs.map((paragraph) => (
              <Hint key={paragraph}>{paragraph}</Hint>
            ))}
            {licences.map(({ name, text }) => (
              <LicenceText key={name} name={`${name} licence`} text={text} />
            ))}
          </Stack>
        ))}
      </Section>
      <Software software={software} />
    </Page>
  );
}
