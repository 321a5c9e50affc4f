"use client";
import { parseAsBoolean, parseAsString, useQueryStates } from "nuqs";
import { BatchReview } from "./batch-review";
import { Inbox } from "./inbox";

const VIEW = { mine: parseAsBoolean.withDefault(false), batch: parseAsString };

export function Approvals() {
  const [{ mine, batch }, setView] = useQueryStates(VIEW);
  if (batch !== null)
    return <BatchReview key={batch} tool={batch} onLeave={() => void setView({ batch: null })} />;
  return (
    <Inbox
      mine={mine}
      onMine={(mine) => void setView({ mine })}
      onBatch={(batch) => void setView({ batch })}
    />
  );
}
