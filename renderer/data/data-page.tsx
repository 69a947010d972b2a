import { Alert, Box, Button, Divider, Typography } from "@mui/material";
import { useMutation } from "@tanstack/react-query";
import { Fragment, useState, type ReactNode } from "react";
import { titleOf } from "../../engine/api/shared.ts";
import { call } from "../api/connection.ts";
import { useAction, useEngine } from "../api/queries.ts";
import { upload } from "../api/upload.ts";
import { count, plural } from "../app/format.ts";
import { Confirm } from "../widgets/confirm.tsx";
import { FileButton } from "../widgets/file-button.tsx";
import { Hint, Page, Row, Section, Waiting } from "../widgets/layout.tsx";
import { RemoveButton } from "../widgets/remove-button.tsx";
import { CityImport } from "./city-import.tsx";
import { CitySummary } from "./city-summary.tsx";
import { NetworkImport } from "./network-import.tsx";

const BUSES = {
  timetable: "real timetable",
  relations: "bus routes from the map",
  reconstructed: "reconstructed buses",
  none: "no buses",
};

const RUNS_KEEP_IT =
  "Finished runs keep their own copy, and can still be replayed. Their maps will show streets but no buildings or parks.";

interface ItemProps {
  item: { id: string; title: string; isShipped: boolean };
  detail: string;
  consequence?: string;
  children?: ReactNode;
}

function Item({ item: { id, title, isShipped }, detail, consequence = RUNS_KEEP_IT, children }: ItemProps) {
  const remove = useAction("removeInput");
  return (
    <Row>
      <Box sx={{ flex: 1, minWidth: 0 }}>
        <Typography variant="h3">{title}</Typography>
        <Hint>{isShipped ? `Built in · ${detail}` : detail}</Hint>
      </Box>
      {children}
      {!isShipped && (
        <Confirm
          question={`Remove ${title}?`}
          consequence={consequence}
          confirmLabel="Remove"
          onConfirm={() => remove.mutate({ id })}
        >
          {(open) => <RemoveButton label={`Remove ${title}`} onClick={open} />}
        </Confirm>
      )}
    </Row>
  );
}

export function DataPage() {
  const { data, error } = useEngine("inputs", {});
  const [shown, setShown] = useState<string>();
  const addPeople = useMutation({
    mutationFn: async (file: File) =>
      call("addPopulation", { title: titleOf(file.name), file: await upload(file) }),
    meta: { showsItsError: true },
  });
  if (!data) return <Waiting error={error} />;

  return (
    <Page title="Data" subtitle="The cities, populations and networks that a study can name." maxWidth={1100}>
      <Section title="Cities">
        {data.cities.map((city) => (
          <Fragment key={city.id}>
            <Divider />
            <Item
              item={city}
              detail={[
                city.country?.name,
                `${count(city.counts.streets)} streets`,
                `${count(city.counts.places)} places`,
                BUSES[city.buses],
              ]
                .filter(Boolean)
                .join(" · ")}
            >
              <Button size="small" onClick={() => setShown(shown === city.id ? undefined : city.id)}>
                {shown === city.id ? "Hide" : "Show"}
              </Button>
            </Item>
            {shown === city.id && <CitySummary city={city} />}
          </Fragment>
        ))}
      </Section>
      <CityImport shipped={data.cities.filter(({ isShipped }) => isShipped)} />
      <Section
        title="Populations"
        subtitle="A CSV file has a row for each person. Columns named longitude and latitude give their home, and id, name, age and household are recognised too. The other columns join the persona."
        actions={
          <FileButton
            label="Import a population"
            accept=".csv,.tsv,.txt"
            loading={addPeople.isPending}
            onChoose={addPeople.mutate}
          />
        }
      >
        {addPeople.error && <Alert severity="error">{addPeople.error.message}</Alert>}
        {addPeople.data && (
          <Alert severity="success">
            Imported {count(addPeople.data.counts.people)} people, {count(addPeople.data.counts.homes)} of
            them with a home. {addPeople.data.warnings.join(" ")}
          </Alert>
        )}
        {data.populations.map((population) => (
          <Fragment key={population.id}>
            <Divider />
            <Item
              item={population}
              detail={`${plural(population.columns.length, "column")} · ${population.credit}`}
            />
          </Fragment>
        ))}
      </Section>
      <Section
        title="Networks"
        subtitle="An edge list, Gephi's tables of edges and nodes, GML, GraphML or GEXF. With an imported population that has the nodes' ids, each node gets its own person."
      >
        <NetworkImport />
        {data.networks.map(({ counts, meanDegree, clustering, ...network }) => (
          <Fragment key={network.id}>
            <Divider />
            <Item
              item={{ ...network, isShipped: false }}
              detail={`${plural(counts.nodes, "node")} · ${plural(counts.edges, "edge")} · mean degree ${meanDegree.toFixed(1)} · clustering ${clustering.toFixed(3)}`}
              consequence="Finished runs keep their own copy, and can still be replayed."
            />
          </Fragment>
        ))}
      </Section>
      {data.questionnaires.length > 0 && (
        <Section
          title="Questionnaires"
          subtitle="Imported from SurveyJS, in a study's form or under its Surveys tab."
        >
          {data.questionnaires.map((questionnaire) => (
            <Item
              key={questionnaire.id}
              item={{ ...questionnaire, isShipped: false }}
              detail={plural(questionnaire.items.length, "question")}
              consequence="Studies and rounds that use it keep their own copy."
            />
          ))}
        </Section>
      )}
    </Page>
  );
}
