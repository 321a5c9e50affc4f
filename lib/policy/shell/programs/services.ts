// Clients of outside services. Only what is listed here is a `fetch`. The rest is told by its verb.
import { excerpt } from "../../file/excerpt";
import { byName, guessAfterVerb, never, type Program, type Programs } from "../program";
import { destroys } from "../task-names";

const REMOVES =
  /^(rm|rmi|rb|remove|uninstall|-destroy|--(delete|prune)(-\w+)?(=.*)?|--volumes|-XDELETE|--force(=.*)?|--clobber)$/;
const CHANGES =
  /^(apply|create|deploy|up|push|publish|upload|install|upgrade|merge|comment|review|edit|close|reopen|ready|patch|scale|rerun|cancel|restart|label|annotate)$/;

/** These waive a safeguard, or carry the call to an address that its name does not give. */
const OVERRIDES = /^--(admin|visibility|server|endpoint(-url)?|hostname|kubeconfig)(=|$)|^\w+:\/\//;

/** A verb comes after no more than a service and a kind of thing, as in `gcloud compute disks create`. */
const LAST_VERB = 2;

export const acts: Program = {
  level: "fetch",
  judge(call, scene) {
    const words = call.operands.map(({ text }) => text).filter((text) => !/\s/.test(text));
    const plain = words.filter((word) => /^[a-z][\w:-]*$/i.test(word));
    const removal = words.find((word) => REMOVES.test(word)) ?? plain.find(destroys);
    if (removal) scene.note("destroy", `removes something from a service: ${excerpt(removal)}`);
    const verb = plain.slice(0, LAST_VERB + 1).findIndex((word) => CHANGES.test(word));
    for (const word of plain.slice(0, verb + 1)) scene.name(word);
    if (verb >= 0) scene.note("publish", "changes something on an outside service");
    if (verb < 0 || words.some((word) => OVERRIDES.test(word)))
      scene.note("unknown", "acts on an outside service");
    guessAfterVerb(call, scene);
  },
};

export const fetches = (options: string, judge?: Program["judge"]): Program => ({
  level: "fetch",
  options: `--help ${options}`,
  operands: ["remote"],
  judge,
});

export const client = (options: string, subcommands: Programs): Program => ({
  level: "fetch",
  helps: true,
  options: `--help --version ${options}`,
  subcommands,
  otherwise: acts,
});

export const CREDENTIALS = never("protected", "reads or changes credentials or settings");

/** An image's name has a colon, and leads nowhere. */
const dockerReads: Program = {
  ...fetches(`-aqst -n= -f=? --all --digests --filter= --follow --format= --no-stream --no-trunc
    --quiet --services --since= --size --status= --tail= --timestamps --until=`),
  operands: ["text"],
};

const CONTAINERS: Programs = {
  "ps ls images logs version info stats top port df": dockerReads,
  "build pull": never("install", "adds an image to this machine"),
  "start stop restart": byName("starts or stops containers"),
  inspect: never("protected", "shows a container's environment, which holds secrets"),
};

const compose = client("-f=read --file=read -p= --profile= --project-name=", {
  ...CONTAINERS,
  config: never("protected", "shows a container's environment, which holds secrets"),
  up: {
    ...byName("starts containers"),
    options: "-d --build --detach --force-recreate --no-deps --remove-orphans --wait",
    refused: { "-V --renew-anon-volumes": ["destroy", "deletes the containers' volumes"] },
  },
  down: {
    ...byName("stops and removes containers"),
    options: "--remove-orphans",
    refused: { "-v --volumes": ["destroy", "deletes the containers' volumes"] },
  },
});

const CLUSTER = "-n= --namespace= --context=";

const kubectlReads = fetches(
  `${CLUSTER} -Afpw -cloL= --all-containers --all-namespaces --client --container= --field-selector=
    --follow --no-headers --output= --previous --selector= --show-labels --since= --sort-by= --tail=
    --timeout= --timestamps --watch`,
  ({ operands, options }, scene) => {
    if (operands.some(({ text }) => /(^|,)secrets?($|[,./])/i.test(text)))
      scene.note("protected", "reads a cluster's secrets");
    if (options.some(({ value }) => /^[\w-]*file\b/.test(value?.text ?? "")))
      scene.note("unknown", "reads a template from a file");
  },
);

export const SERVICES: Programs = {
  "glab aws gcloud az pulumi vercel netlify wrangler firebase supabase fly flyctl heroku twine":
    acts,
  "terraform tofu": client("", { "fmt validate version": { level: "run" } }),
  helm: client(CLUSTER, {
    "list ls status history version": fetches(`${CLUSTER} -aA --all --all-namespaces`),
    lint: { level: "run" },
  }),
  "docker podman": client("", {
    ...CONTAINERS,
    "container image volume network system": client("", CONTAINERS),
    compose,
    "login logout": CREDENTIALS,
  }),
  "docker-compose": compose,
  kubectl: client(CLUSTER, {
    // Only to `logs` is `-f` a switch. To the others it gives a file, which may ask for a secret.
    logs: kubectlReads,
    "get describe top events explain version cluster-info api-resources api-versions": {
      ...kubectlReads,
      options: kubectlReads.options?.replace("-Afpw", "-Aw"),
    },
    rollout: client(CLUSTER, { "status history": fetches(`${CLUSTER} --timeout=`) }),
    config: {
      ...client("", { "current-context get-contexts": fetches("") }),
      otherwise: CREDENTIALS,
    },
  }),
};
