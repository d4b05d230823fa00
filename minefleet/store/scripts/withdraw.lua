#!lua flags=allow-oom
-- Asks running jobs to stop and takes queued ones out of their queues, so that none starts after it.
-- The queued ones wait in the withdrawn list until cancel_withdrawn.lua has ended them.
-- KEYS: the withdrawn list and the roster.
-- ARGV: the start of a record's key; the bots as JSON, each as its name, queue, running job and
-- channel; the ids as a JSON object, or null for every job; and whether the bots leave the fleet.
-- Returns JSON: for each bot, the ids in their order.
local withdrawn, roster = unpack(KEYS)
local prefix, bots, only = ARGV[1], cjson.decode(ARGV[2]), cjson.decode(ARGV[3])

local function is_meant(id) return only == cjson.null or only[id] end

local function append(list, ids)
  for first = 1, #ids, 1000 do
    redis.call('RPUSH', list, unpack(ids, first, math.min(#ids, first + 999)))
  end
end

local found = {}
for _, bot in ipairs(bots) do
  local name, queue, running_key, channel = unpack(bot)
  local running = redis.call('GET', running_key)
  running = running and is_meant(running) and redis.call('EXISTS', prefix .. running) == 1 and running
  if running then
    redis.call('HSET', prefix .. running, 'cancel', 1)
    -- Without the right to publish, the worker finds the mark within half a second.
    redis.pcall('PUBLISH', channel, running)
  end
  local taken, kept = {}, {}
  for _, id in ipairs(redis.call('LRANGE', queue, 0, -1)) do
    table.insert(is_meant(id) and taken or kept, id)
  end
  if #taken > 0 then
    redis.call('DEL', queue)
    append(queue, kept)
    append(withdrawn, taken)
  end
  if running then table.insert(taken, 1, running) end
  if ARGV[4] == '1' then redis.call('HDEL', roster, string.lower(name)) end
  found[name] = taken
end
return cjson.encode(found)
