// Calls to the service. XMLHttpRequest, because fetch cannot report an upload's progress.

// One byte more than the sample tells the service that the file goes on.
const SAMPLE_UPLOAD = 65536 + 1;
// Enough packed bytes for any sample: bzip2 yields nothing before the end of a 900 KB block.
const PACKED_SAMPLE_UPLOAD = 2 * 1024 * 1024;

export const credentials = { token: "" };

/** A refusal by the service, with its stable `code`, or a failure to reach it. */
export class Problem extends Error {
  constructor({ code, detail }) {
    super(detail);
    this.code = code;
  }
}

async function problemOf(request) {
  if (request.getResponseHeader("Content-Type")?.startsWith("application/problem+json")) {
    return new Problem(JSON.parse(await request.response.text()));
  }
  return new Problem({ detail: `The server answered ${request.status} ${request.statusText}.` });
}

function call(path, body, { type = "application/octet-stream", signal, onProgress } = {}) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(body ? "POST" : "GET", `v1/${path}`);
    request.responseType = "blob";
    if (body) request.setRequestHeader("Content-Type", type);
    if (credentials.token) request.setRequestHeader("Authorization", `Bearer ${credentials.token}`);
    request.upload.onprogress = (event) => onProgress?.(event.loaded / event.total);
    request.onload = () =>
      request.status === 200 ? resolve(request) : problemOf(request).then(reject, reject);
    request.onerror = () =>
      reject(new Problem({ detail: "The service could not be reached, or the file could not be read." }));
    request.onabort = () => reject(signal.reason);
    signal?.addEventListener("abort", () => request.abort());
    request.send(body);
  });
}

const json = async (answer) => JSON.parse(await (await answer).response.text());

/** The explained verdict on `input`, which has a `file` or a `url`. */
export function detect({ file, url }, chosen, control) {
  const options = { ...chosen, explain: true };
  if (url) {
    return json(
      call("detect/url", JSON.stringify({ url, ...options }), { ...control, type: "application/json" }),
    );
  }
  const sample = file.slice(0, options.unpack ? PACKED_SAMPLE_UPLOAD : SAMPLE_UPLOAD);
  return json(
    call(`detect?${new URLSearchParams(options)}`, options.scan === "full" ? file : sample, control),
  );
}

export async function convert(file, options, control) {
  const request = await call(`convert?${new URLSearchParams(options)}`, file, control);
  return { text: request.response, replaced: Number(request.getResponseHeader("Bytetell-Replaced")) };
}

export const encodings = async () =>
  (await json(call("encodings"))).encodings.map(({ encoding }) => encoding);
