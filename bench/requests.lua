-- For wrk: `-- lists PEOPLE` asks for lists, and `-- events PEOPLE ITEMS` sends batches of 100 events.
local kind, people, items
local sent = 0

function init(args)
  kind, people, items = args[1], tonumber(args[2]), tonumber(args[3])
end

local function person()
  return "viewer-" .. math.random(0, people - 1)
end

function request()
  if kind == "lists" then
    return wrk.format("POST", "/v1/recommend", nil, '{"user":"' .. person() .. '"}')
  end
  local events, start = {}, os.time()
  for n = 1, 100 do
    sent = sent + 1
    events[n] = string.format(
      '{"id":"%d-%d","user":"%s","item":"v%d","action":"play","trigger":"manual"}',
      start, sent, person(), math.random(0, items - 1))
  end
  return wrk.format("POST", "/v1/events", nil, "[" .. table.concat(events, ",") .. "]")
end

function done(summary, latency)
  local errors = summary.errors
  print(summary.requests / summary.duration * 1e6, latency:percentile(50) / 1000, latency:percentile(99) / 1000,
    errors.status + errors.timeout + errors.read + errors.write)
end
