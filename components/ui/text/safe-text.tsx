import { markOf, splitAtHidden, withMarks } from "./hidden-characters";

/** Past this many pieces, marks are plain text: an element for each would freeze the page. */
const MOST_PIECES = 400;

/** Text from an agent or a person, with invisible and direction-changing characters drawn as marks. */
export function SafeText({ text, className }: { text: string; className?: string }) {
  const pieces = splitAtHidden(text);
  const drawn = pieces.length > MOST_PIECES ? [withMarks(text)] : pieces;
  return (
    <bdi dir="ltr" className={className}>
      {drawn.map((piece, index) =>
        index % 2 === 0 ? (
          piece
        ) : (
          <mark
            key={index}
            title="A hidden character"
            className="mx-px rounded-sm bg-unknown-soft px-0.5 font-mono text-[11px] font-medium whitespace-nowrap text-unknown"
          >
            {markOf(piece)}
          </mark>
        ),
      )}
    </bdi>
  );
}
