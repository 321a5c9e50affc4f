/** The path to go on to, or the home page if a browser would read `next` as another site. */
export const localPath = (next: string | null): string =>
  next && /^\/(?!\/)[^\\\s]*$/.test(next) ? next : "/";
