export type Span = [number, number];

const MOST_TICKS = 10;

/** Round times since the JVM started. `dragged` is in shares of the width. */
export function Axis({ span: [from, to], dragged }: { span: Span; dragged?: Span }) {
  const least = Math.max(1, (to - from) / MOST_TICKS);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => power * factor >= least) ?? 10);
  const [unitNs, unit] = to >= 1e9 ? [1e9, "s"] : [1e6, "ms"];
  const digits = Math.max(0, Math.ceil(Math.log10(unitNs / step) - 1e-9));
  const ticks = Array.from({ length: MOST_TICKS + 1 }, (_, index) => (Math.ceil(from / step) + index) * step);
  return (
    <div class="axis">
      <span class="faint">Since JVM start</span>
      <div class="ticks">
        {ticks
          .filter((time) => time < to)
          .map((time) => (
            <span key={time} style={{ left: `${((time - from) / (to - from)) * 100}%` }}>
              {(time / unitNs).toFixed(digits)} {unit}
            </span>
          ))}
        {dragged && (
          <div class="dragged" style={{ left: `${dragged[0] * 100}%`, right: `${(1 - dragged[1]) * 100}%` }} />
        )}
      </div>
    </div>
  );
}
