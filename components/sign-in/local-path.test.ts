import { expect, it } from "vitest";
import { localPath } from "./local-path";

it("keeps a path of the console", () => {
  expect(localPath("/approvals?selected=act_1")).toBe("/approvals?selected=act_1");
});

it.each([null, "", "https://example.com", "//example.com", "/\\example.com", "/\t/example.com"])(
  "goes home in place of %j",
  (next) => expect(localPath(next)).toBe("/"),
);
