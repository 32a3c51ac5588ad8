// Calls to the service. XMLHttpRequest, because fetch cannot report an upload's progress.
//
// A `reach` is how many bytes of a file are examined, and so may be sent. An archive is always sent whole.

// One byte more than the sample tells the service that the file goes on.
export const SAMPLE_REACH = 65536 + 1;
// Enough packed bytes for any sample: bzip2 yields nothing before the end of a 900 KB block.
export const PACKED_REACH = 2 * 1024 * 1024;
export const BATCH_FILES = 1000; // the service's limit
export const WHOLE = Infinity;
const PACKED_FORMATS = ["gzip", "bzip2", "xz", "zstd"];

export const credentials = { token: "" };

/** A refusal by the service, or a failure to ask it. It has the members of the service's JSON. */
export class Problem extends Error {
  constructor(members) {
    super(members.detail);
    Object.assign(this, members);
  }

  /** Whether any other file would meet it too. */
  get isGeneral() {
    return ["unauthorized", "invalid_option", "unreachable", "gateway"].includes(this.code);
  }
}

/** Something other than the service has answered, such as a proxy or a sign-in page. */
const fromGateway = ({ status }) => new Problem({ code: "gateway", status });

/** The answer's JSON, which is the service's only if it has the member `expected`. */
async function parsed(request, expected) {
  const document = await new Response(request.response).json().catch(() => null);
  if (document?.[expected] === undefined) throw fromGateway(request);
  return document;
}

async function refuse(request) {
  const isProblem = request.getResponseHeader("Content-Type")?.startsWith("application/problem+json");
  throw isProblem ? new Problem(await parsed(request, "code")) : fromGateway(request);
}

/** A browser reports a file that it cannot read just as it does an outage. */
async function failureOf(body) {
  try {
    if (body instanceof Blob) await body.slice(0, 1).arrayBuffer();
    return new Problem({ code: "unreachable" });
  } catch {
    return new Problem({ code: "unreadable" });
  }
}

function call(path, body, { signal, onProgress } = {}) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open(body ? "POST" : "GET", `v1/${path}`);
    request.responseType = "blob";
    const type = body instanceof Blob ? "application/octet-stream" : "application/json";
    if (body && !(body instanceof FormData)) request.setRequestHeader("Content-Type", type);
    if (credentials.token) request.setRequestHeader("Authorization", `Bearer ${credentials.token}`);
    request.upload.onprogress = (event) => onProgress?.(event.loaded / event.total);
    request.onload = () => resolve(request.status === 200 ? request : refuse(request));
    request.onerror = () => failureOf(body).then(reject);
    request.onabort = () => reject(signal.reason);
    signal?.addEventListener("abort", () => request.abort());
    request.send(body);
  });
}

function post(route, { file, url, archive, name }, reach, options, control) {
  if (url) return call(`${route}/url`, JSON.stringify({ url, ...options }), control);
  if (archive) return post(route, archive, WHOLE, { ...options, member: name, unpack: true }, control);
  const body = file.size > reach ? file.slice(0, reach) : file;
  return call(`${route}?${new URLSearchParams(options)}`, body, control);
}

export const isPacked = (verdict) => PACKED_FORMATS.includes(verdict.format);

/** The `verdict` on what `input` holds. A packed one also gives the verdict on its `packing`. */
export async function detect(input, reach, options, control) {
  const scan = reach === WHOLE ? "full" : "sample";
  const ask = async (unpack) =>
    parsed(await post("detect", input, reach, { ...options, scan, unpack }, control), "kind");
  // The verdict on the packing is kept, unless it may have to be shown and has no explanation.
  const outer = input.packing?.explanation ? input.packing : await ask(false);
  if (input.archive || !isPacked(outer)) return { verdict: outer };
  try {
    return { verdict: await ask(true), packing: outer };
  } catch (problem) {
    if (problem.code !== "broken_archive" || !(input.file?.size > reach)) throw problem;
    return { verdict: outer, packing: outer };
  }
}

/** The profile in `options`, with the samples of these files learned. Their names are not sent. */
export async function learn(files, options, control) {
  const form = new FormData();
  for (const file of files) form.append("files", file.slice(0, SAMPLE_REACH), "file");
  const query = new URLSearchParams({ ...options, unpack: true });
  return (await parsed(await call(`detect/batch?${query}`, form, control), "profile")).profile;
}

/** The `results` for the members of a zip or tar, and with that option the `profile`. */
export async function members(archive, options, control) {
  const request = await post("detect/archive", archive, WHOLE, { ...options, unpack: true }, control);
  return parsed(request, "results");
}

export async function convert(input, options, control) {
  const request = await post(
    "convert",
    input,
    WHOLE,
    { ...options, unpack: Boolean(input.packing) },
    control,
  );
  const header = (name) => request.getResponseHeader(`Bytetell-${name}`);
  if (!header("Encoding")) throw fromGateway(request);
  return {
    text: request.response,
    encoding: header("Encoding"),
    confidence: Number(header("Confidence")),
    replaced: Number(header("Replaced")),
    lost: Number(header("Lost")),
    notes: header("Notes")?.split(",") ?? [],
  };
}

export const encodings = async () =>
  (await parsed(await call("encodings"), "encodings")).encodings.map(({ encoding }) => encoding);
