-- For wrk, from serve.py: asks for each address in turn, and counts the replies that are not as
-- expected. The argument names a file with an address and its reply on alternate lines.
local threads, requests, expected = {}, {}, {}
local sent = 0
wrong = 0

function setup(thread)
  table.insert(threads, thread)
end

function init(arguments)
  local next_line = io.lines(arguments[1])
  for address in next_line do
    table.insert(requests, wrk.format("GET", address))
    expected[next_line()] = true
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function response(status, _, body)
  local varying = body:find(',"generation":', 1, true)
  if status ~= 200 or not varying or not expected[body:sub(1, varying - 1)] then
    wrong = wrong + 1
    io.stderr:write("wrong reply: ", status, " ", body:sub(1, 200), "\n")
  end
end

function done(summary, latency)
  local errors, all_wrong = summary.errors, 0
  for _, thread in ipairs(threads) do
    all_wrong = all_wrong + thread:get("wrong")
  end
  print(summary.requests, errors.connect + errors.read + errors.write + errors.timeout, all_wrong,
        latency:percentile(50), latency:percentile(99))
end
