// An agent's HTML, drawn again from nothing: none of its elements or attributes enters the page, so
// nothing runs, loads, hides or leads anywhere. A document from DOMParser runs and loads nothing either.
import { useMemo, type ReactNode } from "react";
import { SafeText } from "@/components/ui/text/safe-text";
import { Source } from "../values/source";

const DEEPEST = 100;

const LOOKS = new Map(
  Object.entries({
    "p blockquote ul ol table hr": "block my-1.5 first:mt-0",
    "div tr section article header footer center form dl dt dd title": "block",
    "h1 h2 h3 h4 h5 h6": "block my-1.5 first:mt-0 font-semibold",
    li: "list-item ml-5 list-disc",
    "td th": "mr-3",
    "b strong": "font-semibold",
    "i em": "italic",
    "s del strike": "line-through",
    "a area": "text-accent underline",
    pre: "block font-mono whitespace-break-spaces",
    code: "font-mono",
  }).flatMap(([tags, look]) => tags.split(" ").map((tag) => [tag, look])),
);

/** What a reader's mail program might run or embed. */
const ACTIVE = new Set("script iframe object embed form base link meta template".split(" "));
const ADDRESSES = /^(?:xlink:)?(?:href|src|srcset|action|formaction|data|poster|background)$/;

/** A form's fields can take the names of its properties, so these are read past them. */
const own = <T extends object, K extends keyof T>(type: { prototype: T }, node: T, key: K) =>
  Reflect.get(type.prototype, key, node) as T[K];

export function InertHtml({ html }: { html: string }) {
  return useMemo(
    () => <div>{childrenOf(new DOMParser().parseFromString(html, "text/html"), 0)}</div>,
    [html],
  );
}

const childrenOf = (parent: Node, depth: number): ReactNode[] =>
  Array.from(own(Node, parent, "childNodes"), (node, key) => {
    if (node instanceof Element) return <Tag key={key} element={node} depth={depth + 1} />;
    if (!(node instanceof Text)) return null;
    return <SafeText key={key} text={node.data.replace(/[\t\u00a0]/g, " ")} />;
  });

function Tag({ element, depth }: { element: Element; depth: number }) {
  const name = own(Element, element, "localName");
  const attributes = Array.from(own(Element, element, "attributes"));
  const attribute = (wanted: string) => attributes.find((one) => one.name === wanted)?.value;
  if (name === "br") return <br />;
  if (name === "style" || (name === "meta" && !attribute("http-equiv"))) return null;
  if (depth > DEEPEST) return <Aside text="nested too deeply to draw; read the source" />;

  const handlers = attributes.filter((one) => one.name.startsWith("on")).map((one) => one.name);
  return (
    <>
      {name === "img" && <Aside text={`image ${attribute("alt") ?? ""}`.trim()} />}
      {(ACTIVE.has(name) || handlers.length > 0) && (
        <Aside text={`<${[name, ...handlers].join(" ")}>`} />
      )}
      <span className={LOOKS.get(name)}>{name !== "script" && childrenOf(element, depth)}</span>
      {attributes.map(
        ({ name, value }) => ADDRESSES.test(name) && <Address key={name} written={value} />,
      )}
    </>
  );
}

const CHIP = "mx-1 rounded bg-sunken box-decoration-clone px-1 font-mono text-xs font-normal";

const Aside = ({ text }: { text: string }) => (
  <span className={`${CHIP} text-muted`}>
    <SafeText text={text} />
  </span>
);

/** As a browser would read it, so a look-alike name is spelt out and the true host stands out. */
function Address({ written }: { written: string }) {
  const url = URL.canParse(written) ? new URL(written) : null;
  const { href = written, host = "" } = url ?? {};
  const hostEnd = url && host ? href.indexOf("/", url.protocol.length + 2) : -1;
  const [start, end] = hostEnd < 0 ? [0, 0] : [hostEnd - host.length, hostEnd];
  return (
    <span className={`${CHIP} text-muted`}>
      → <Source text={href.slice(0, start)} />
      {end > 0 && <strong className="text-ink">{href.slice(start, end)}</strong>}
      <Source text={href.slice(end)} />
    </span>
  );
}
