"""The HTTP service: routes, schemas, problems, logs and metrics."""
