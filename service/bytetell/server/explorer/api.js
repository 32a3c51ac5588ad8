// Calls to the service. XMLHttpRequest, because fetch cannot report an upload's progress.
//
// An input is a `name` with a `file` or a `url`. Its `reach` is how many of its bytes may be sent.

// One byte more than the sample tells the service that the file goes on.
export const SAMPLE_REACH = 65536 + 1;
// Enough packed bytes for any sample: bzip2 yields nothing before the end of a 900 KB block.
export const PACKED_REACH = 2 * 1024 * 1024;
export const WHOLE = Infinity;
const PACKED_FORMATS = ["gzip", "bzip2", "xz", "zstd"];

export const credentials = { token: "" };

/** A refusal by the service, or a failure to ask it. It has the members of the service's JSON. */
export class Problem extends Error {
  constructor(members) {
    super(members.detail);
    Object.assign(this, members);
  }
}

async function refusalOf(request) {
  if (request.getResponseHeader("Content-Type")?.startsWith("application/problem+json")) {
    return new Problem(JSON.parse(await request.response.text()));
  }
  const detail = `The service answered with status ${request.status}.`;
  return new Problem({ code: request.status === 413 ? "too_large" : "unreachable", detail });
}

/** A browser reports a file that it cannot read just as it does an outage. */
async function failureOf(body) {
  try {
    if (body instanceof Blob) await body.slice(0, 1).arrayBuffer();
    return new Problem({ code: "unreachable", detail: "The service cannot be reached." });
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
    if (body) request.setRequestHeader("Content-Type", type);
    if (credentials.token) request.setRequestHeader("Authorization", `Bearer ${credentials.token}`);
    request.upload.onprogress = (event) => onProgress?.(event.loaded / event.total);
    request.onload = () =>
      request.status === 200 ? resolve(request) : refusalOf(request).then(reject, reject);
    request.onerror = () => failureOf(body).then(reject);
    request.onabort = () => reject(signal.reason);
    signal?.addEventListener("abort", () => request.abort());
    request.send(body);
  });
}

function post(route, { file, url, reach }, options, control) {
  if (url) return call(`${route}/url`, JSON.stringify({ url, ...options }), control);
  const body = file.size > reach ? file.slice(0, reach) : file;
  return call(`${route}?${new URLSearchParams(options)}`, body, control);
}

const json = async (answer) => JSON.parse(await (await answer).response.text());

export const isPacked = (verdict) => PACKED_FORMATS.includes(verdict.format);

/** The verdict on what `input` holds. A packed one gains `outside`, the verdict on the packing. */
export async function detect(input, options, control) {
  const scan = input.reach === WHOLE ? "full" : "sample";
  const ask = (unpack) => json(post("detect", input, { ...options, scan, unpack }, control));
  if (!input.outside) {
    const verdict = await ask(false);
    if (!isPacked(verdict)) return verdict;
    input.outside = verdict;
  }
  try {
    return await ask(true);
  } catch (problem) {
    if (problem.code === "broken_archive" && input.file?.size > input.reach) return input.outside;
    throw problem;
  }
}

/** A result for each member of a zip or tar. */
export const members = async ({ file }, options, control) =>
  (await json(post("detect/archive", { file, reach: WHOLE }, { ...options, unpack: true }, control))).results;

export async function convert(input, options, control) {
  const unpack = Boolean(input.outside);
  const request = await post("convert", { ...input, reach: WHOLE }, { ...options, unpack }, control);
  const header = (name) => request.getResponseHeader(`Bytetell-${name}`);
  return {
    text: request.response,
    encoding: header("Encoding"),
    confidence: Number(header("Confidence")),
    replaced: Number(header("Replaced")),
    lost: Number(header("Lost")),
    notes: header("Notes")?.split(",") ?? [],
  };
}

export const encodings = async (control) =>
  (await json(call("encodings", null, control))).encodings.map(({ encoding }) => encoding);
