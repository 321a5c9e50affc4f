import { StoreError } from "../db/store-error";

export class StoreChanged extends StoreError {
  constructor() {
    super("the store may have been restored, which has yet to be looked into");
  }
}

/** PostgreSQL can be restored, or fail over, under a running server. No command is decided before that is dealt with. */
export class LineageWatch {
  /** The stamp that was last dealt with. Read it before the store's, or a restore dealt with in between would go unseen. */
  stamp: string | null = null;
  private following: Promise<void> | null = null;
  /** Deals with any restore, and gives the stamp that the store then has. A higher subject sets it. */
  lookInto: () => Promise<string> = () => Promise.reject(new StoreChanged());

  follow(): Promise<void> {
    return (this.following ??= this.lookInto()
      .then((stamp) => void (this.stamp = stamp))
      .finally(() => (this.following = null)));
  }
}
