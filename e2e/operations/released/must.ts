/** Throws unless the request succeeded. */
export async function must<T extends { status: number; text: string }>(
  answer: Promise<T>,
): Promise<T> {
  if ((await answer).status !== 200) throw new Error((await answer).text);
  return answer;
}
