"""Where bytes come from: a request's body, the files of a form, a URL. Each is a stream of chunks."""
