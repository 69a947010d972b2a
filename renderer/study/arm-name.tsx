import { armColour } from "../app/theme.ts";
import { Row, Swatch } from "../widgets/layout.tsx";
import type { Results } from "./results.ts";

export function ArmName({ results: { arms }, arm }: { results: Pick<Results, "arms">; arm: string }) {
  const index = arms.findIndex(({ id }) => id === arm);
  return (
    <Row>
      <Swatch colour={armColour(index)} />
      {arms[index]!.title}
    </Row>
  );
}
