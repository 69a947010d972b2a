import { Scatter, useXAxisScale, useYAxisScale, XAxis, YAxis } from "recharts";
import { moment } from "../../app/format.ts";
import { AXIS, TEXT } from "../../charts/axes.tsx";
import { ComposedChart } from "../../charts/plots.tsx";
import { fateOf, FATES, type Hearer } from "./stories.ts";

const ROW_HEIGHT = 18;
const HEIGHTS = { least: 160, most: 520, axis: 60 };
const ROOM = { top: 16, right: 80, bottom: 4, left: 80 };
const MOST_NAMED = 40;
const MOST_SEEDS_NAMED = 10;

/** Those who told nobody take a row each, and a teller stands level with the middle of their branch. */
function rowsOf(hearers: Hearer[]) {
  // Whoever told someone comes before them, so going backward meets every branch before its teller.
  const leaves = new Map<number | null, number>();
  for (const { agent, from } of hearers.toReversed()) {
    if (!leaves.has(agent)) leaves.set(agent, 1);
    leaves.set(from, (leaves.get(from) ?? 0) + leaves.get(agent)!);
  }
  const nextFree = new Map<number | null, number>([[null, 0]]);
  const rows = new Map<number, number>();
  for (const { agent, from } of hearers) {
    const first = nextFree.get(from)!;
    nextFree.set(from, first + leaves.get(agent)!).set(agent, first);
    rows.set(agent, first + leaves.get(agent)! / 2);
  }
  return { rows, total: leaves.get(null) ?? 1 };
}

interface Props {
  hearers: Hearer[];
  /** The agents on the way from a seed to the chosen one. */
  chain: number[];
  onChoose: (agent: number) => void;
}

function Branches({
  hearers,
  chain,
  onChoose,
  rows,
  radius,
}: Props & { rows: Map<number, number>; radius: number }) {
  const [xScale, yScale] = [useXAxisScale(), useYAxisScale()];
  if (!xScale || !yScale) return null;
  const points = new Map(
    hearers.map(({ agent, depth }) => [agent, { x: xScale(depth)!, y: yScale(rows.get(agent))! }]),
  );
  const pathOf = (some: Hearer[]) =>
    some
      .flatMap(({ agent, from }) => {
        const [teller, own] = [points.get(from ?? -1), points.get(agent)!];
        const middle = teller && (teller.x + own.x) / 2;
        return teller
          ? `M${teller.x},${teller.y}C${middle},${teller.y} ${middle},${own.y} ${own.x},${own.y}`
          : [];
      })
      .join("");
  const seeds = hearers.filter(({ from }) => from === null);
  const named =
    hearers.length <= MOST_NAMED
      ? hearers
      : [
          ...new Set([
            ...(seeds.length <= MOST_SEEDS_NAMED ? seeds : []),
            ...hearers.filter(({ agent }) => agent === chain.at(-1)),
          ]),
        ];
  const inChain = hearers.filter(({ agent }) => chain.includes(agent));
  return (
    <g>
      <path d={pathOf(hearers)} fill="none" stroke="currentColor" strokeOpacity={0.3} />
      <path d={pathOf(inChain)} fill="none" stroke="currentColor" strokeWidth={2} />
      {hearers.map((hearer) => (
        <circle
          key={hearer.agent}
          data-agent={hearer.agent}
          cx={points.get(hearer.agent)!.x}
          cy={points.get(hearer.agent)!.y}
          r={hearer.told > 0 ? radius + 1 : radius}
          fill={FATES[fateOf(hearer)].colour}
          stroke="transparent"
          strokeWidth={4}
          onClick={() => onChoose(hearer.agent)}
          style={{ cursor: "pointer" }}
        >
          <title>{`${hearer.name}, ${moment(hearer.time)}`}</title>
        </circle>
      ))}
      {named.map(({ agent, name, told }) => (
        <text
          key={agent}
          {...TEXT}
          fontSize={11}
          textAnchor={told === 0 ? "start" : "end"}
          pointerEvents="none"
          fontWeight={agent === chain.at(-1) ? 700 : 400}
          x={points.get(agent)!.x + (told === 0 ? radius + 4 : -radius)}
          y={points.get(agent)!.y + (told === 0 ? 4 : -radius - 2)}
        >
          {name}
        </text>
      ))}
    </g>
  );
}

/** Who first heard from whom, by the number of tellings from a seed. */
export function CascadeTree(props: Props) {
  const { rows, total } = rowsOf(props.hearers);
  const deepest = Math.max(1, ...props.hearers.map(({ depth }) => depth));
  const rowHeight = props.hearers.length <= MOST_NAMED ? 1.6 * ROW_HEIGHT : ROW_HEIGHT;
  const height = Math.min(
    props.hearers.length <= MOST_NAMED ? Infinity : HEIGHTS.most,
    Math.max(HEIGHTS.least, total * rowHeight),
  );
  return (
    <ComposedChart
      responsive
      width="100%"
      height={height + HEIGHTS.axis}
      data={[{ depth: 0, row: 0 }]}
      margin={ROOM}
    >
      <XAxis
        {...AXIS}
        dataKey="depth"
        type="number"
        domain={[0, deepest]}
        ticks={Array.from({ length: deepest + 1 }, (_, depth) => depth)}
        height={42}
        label={{ value: "Tellings from a seed", position: "insideBottom", ...TEXT }}
      />
      <YAxis hide reversed type="number" dataKey="row" domain={[0, total]} />
      <Scatter dataKey="row" shape={() => <g />} isAnimationActive={false} />
      <Branches {...props} rows={rows} radius={Math.min(5, Math.max(2, height / total / 2))} />
    </ComposedChart>
  );
}
