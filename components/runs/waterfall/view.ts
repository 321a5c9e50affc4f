/** The part of the scale that is on screen. */
export interface View {
  from: number;
  to: number;
}

export const WHOLE: View = { from: 0, to: 1 };
const NARROWEST = 1e-7;

function fitted(from: number, width: number): View {
  const kept = Math.min(1, Math.max(NARROWEST, width));
  const start = Math.min(Math.max(0, from), 1 - kept);
  return { from: start, to: start + kept };
}

/** Magnifies by `factor`, about the middle of the screen. */
export function zoomed({ from, to }: View, factor: number): View {
  const width = (to - from) / factor;
  return fitted(from + (to - from - width) / 2, width);
}

/** Moves by a fraction of the screen. */
export const panned = ({ from, to }: View, by: number): View =>
  fitted(from + (to - from) * by, to - from);

/** Shows a stretch, with a margin on each side. */
export const framing = (from: number, to: number): View =>
  fitted(from - (to - from) * 0.05, (to - from) * 1.1);

export const toScreen = ({ from, to }: View, position: number): number =>
  (position - from) / (to - from);

export const fromScreen = ({ from, to }: View, fraction: number): number =>
  from + fraction * (to - from);

/** The CSS that places a stretch of the screen, cut off at its sides. Null if none of it shows. */
export function boxOf(left: number, right: number): { left: string; width: string } | null {
  if (right < 0 || left > 1) return null;
  const [start, end] = [Math.max(0, left), Math.min(1, right)];
  return { left: `${start * 100}%`, width: `${Math.max(0, end - start) * 100}%` };
}
