// What a file is called on the page, and what its download is called.

import { isWebPage } from "./content.js";

export const PACKED_SUFFIX = /(?<=[^/])\.(gz|gzip|bz2|xz|zst|zstd)$/i;
const EXTENSION = /(?<=[^/])(\.[^./]*)?$/;
const OF_A_SCRIPT = /\.(php\d?|aspx?|ashx|jsp|cgi|cfm|do|action)$/i;
const OF_A_PAGE = /\.[sx]?html?$/i;
const EXTENSIONS = { csv: ".csv", "tab-separated": ".tsv", json: ".json", xml: ".xml" }; // by media type

/** The last part of the URL's path that is not empty, or else its host. */
export function nameInUrl(url) {
  const { pathname, hostname } = new URL(url);
  const last = pathname.split("/").findLast(Boolean) ?? hostname.replaceAll(".", "_");
  // An escape that is not UTF-8 stays as it is.
  const name = last.replace(/(%[0-9a-f]{2})+/gi, (escapes) => {
    const text = new URLSearchParams(`name=${escapes}`).get("name");
    return text.includes("\ufffd") ? escapes : text;
  });
  return name.replace(/[/\\]/g, "_");
}

/** A fetched file has the name that its web server gives, or else the most telling one in its URLs. */
export function nameOf({ name, verdict }) {
  if (!verdict?.source) return name;
  const { filename, url, content_type } = verdict.source;
  if (filename) return filename;
  const last = nameInUrl(url);
  if (isWebPage(verdict)) return OF_A_PAGE.test(last) ? last : last.replace(EXTENSION, ".html");
  const telling = [last, name].find((each) => each.includes(".") && !OF_A_SCRIPT.test(each));
  if (telling || verdict.kind !== "text") return telling ?? last;
  const type = Object.keys(EXTENSIONS).find((part) => content_type?.toLowerCase().includes(part));
  return last.replace(EXTENSION, EXTENSIONS[type] ?? ".txt");
}

/** Whether the URL led to a web page, though it did not look like one's. */
export const ledToPage = ({ name, verdict }) => isWebPage(verdict) && !OF_A_PAGE.test(name);

/** The path of the text that an input holds. A web server may have unpacked it, so the suffix always goes. */
export const innerPath = (input) => nameOf(input).replace(PACKED_SUFFIX, "");

/** `a/b.csv` with the infix `.utf8` is `a/b.utf8.csv`. */
export const withInfix = (path, infix) => path.replace(EXTENSION, `${infix}$1`);

export const savedName = (input) => withInfix(innerPath(input).split("/").pop(), ".utf8");

export const bundleName = (archive) =>
  archive ? innerPath(archive).split("/").pop().replace(EXTENSION, ".utf8.zip") : "files.utf8.zip";
