// The contract's page. All of its addresses are relative, so that it works under a proxy's path prefix.

const root = new URL("..", import.meta.url).href;

// The contract names no server, which to Swagger UI means the root of the host.
const updateJsonSpec = (update) => (contract) =>
  update({ ...contract, servers: [{ url: root.slice(0, -1) }] });

SwaggerUIBundle({
  dom_id: "#swagger-ui",
  url: `${root}openapi.yaml`,
  deepLinking: true,
  validatorUrl: null, // or it calls an outside service
  plugins: [() => ({ statePlugins: { spec: { wrapActions: { updateJsonSpec } } } })],
});
