import { capitalized } from "../../app/format.ts";
import { Row, Swatch } from "../../widgets/layout.tsx";

export const STANCES = ["disagree", "neutral", "agree"] as const;
type Stance = (typeof STANCES)[number];

/** The two ends of the opinion scale's colours. */
export const STANCE_COLOURS: Record<Stance, string> = {
  disagree: "#8a6fd1",
  neutral: "#8d959e",
  agree: "#d98a16",
};

export const STANCE_LEGEND = STANCES.map((stance) => ({
  label: capitalized(stance),
  colour: STANCE_COLOURS[stance],
}));

export function StanceName({ stance }: { stance: Stance }) {
  return (
    <Row>
      <Swatch colour={STANCE_COLOURS[stance]} />
      {capitalized(stance)}
    </Row>
  );
}
