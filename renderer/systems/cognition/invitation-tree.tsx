import { Scatter, useXAxisScale, useYAxisScale, YAxis } from "recharts";
import type { Output } from "../../../engine/api/shared.ts";
import { HOUR } from "../../app/format.ts";
import { TEXT, TimeAxis } from "../../charts/axes.tsx";
import { ComposedChart } from "../../charts/plots.tsx";

export type Hearer = Output<"spread">["facts"][number]["hearers"][number];

export const HOW = {
  goal: "Had the idea",
  source: "Announced it",
  told: "Was told by an intervention",
  conversation: "Heard it in conversation",
  bulletin: "Read it in a bulletin",
  sight: "Saw it going on",
};
export const FATES = {
  source: { label: "Started it", colour: "#2186c4" },
  came: { label: "Came", colour: "#009e73" },
  accepted: { label: "Said yes, and did not come", colour: "#e69f00" },
  declined: { label: "Said no", colour: "#d55e00" },
  knew: { label: "Knew", colour: "#7d8590" },
};

const ROW_HEIGHT = 22;
const ROOM = { top: 8, right: 110, bottom: 4, left: 16 };
const AXIS_HEIGHT = 60;

export function fateOf({ cameAt, accepted, how }: Omit<Hearer, "companions">): keyof typeof FATES {
  if (how === "goal" || how === "source") return "source";
  if (cameAt !== null) return "came";
  return accepted === null ? "knew" : accepted ? "accepted" : "declined";
}

/** Each teller is followed by those whom they told, latest first, so that no lines cross. */
function inTreeOrder(hearers: Hearer[]): Hearer[] {
  const byTeller = Map.groupBy(hearers, ({ from }) => from);
  const branch = (hearer: Hearer): Hearer[] => [
    hearer,
    ...(byTeller.get(hearer.agent) ?? []).toReversed().flatMap(branch),
  ];
  return (byTeller.get(null) ?? []).flatMap(branch);
}

interface Props {
  hearers: Hearer[];
  endTime: number;
  chosen: number | undefined;
  onChoose: (agent: number) => void;
}

function Branches({ hearers, chosen, onChoose }: Omit<Props, "endTime">) {
  const [xScale, yScale] = [useXAxisScale(), useYAxisScale()];
  if (!xScale || !yScale) return null;
  const points = new Map(
    hearers.map(({ agent, time }, row) => [agent, { x: xScale(time)!, y: yScale(row)! }]),
  );
  return (
    <g>
      {hearers.map(({ agent, from }) => {
        const [teller, own] = [points.get(from ?? -1), points.get(agent)!];
        return (
          teller && (
            <path
              key={agent}
              d={`M${teller.x},${teller.y}H${own.x}V${own.y}`}
              fill="none"
              stroke="currentColor"
              strokeOpacity={0.35}
            />
          )
        );
      })}
      {hearers.map((hearer) => {
        const { x, y } = points.get(hearer.agent)!;
        return (
          <g key={hearer.agent} onClick={() => onChoose(hearer.agent)} style={{ cursor: "pointer" }}>
            <circle cx={x} cy={y} r={6} fill={FATES[fateOf(hearer)].colour} />
            <text x={x + 9} y={y - 4} {...TEXT} fontWeight={hearer.agent === chosen ? 700 : 400}>
              {hearer.name}
            </text>
          </g>
        );
      })}
    </g>
  );
}

/** Who told whom, against time. */
export function InvitationTree({ endTime, ...props }: Props) {
  const hearers = inTreeOrder(props.hearers);
  const data = hearers.map(({ time }, row) => ({ time, row }));
  return (
    <ComposedChart
      responsive
      width="100%"
      height={(hearers.length + 1) * ROW_HEIGHT + AXIS_HEIGHT}
      data={data}
      margin={ROOM}
    >
      <TimeAxis end={Math.max(HOUR, endTime)} />
      <YAxis hide reversed type="number" dataKey="row" domain={[-1, hearers.length - 1 / 2]} />
      <Scatter dataKey="row" shape={() => <g />} isAnimationActive={false} />
      <Branches {...props} hearers={hearers} />
    </ComposedChart>
  );
}
