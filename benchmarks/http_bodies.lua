-- wrk's script: posts the files named on the command line in turn, and ends with a line of JSON.
local requests, sent = {}, 0

function init(paths)
  for index, path in ipairs(paths) do
    requests[index] = wrk.format("POST", nil, nil, assert(io.open(path, "rb")):read("*a"))
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format(
    '{"requests": %d, "rate": %f, "median": %f, "p99": %f, "errors": %d}\n',
    summary.requests,
    summary.requests / summary.duration * 1e6,
    latency:percentile(50) / 1000,
    latency:percentile(99) / 1000,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout
  ))
end
