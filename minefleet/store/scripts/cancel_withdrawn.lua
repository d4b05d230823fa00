#!lua flags=allow-oom
-- Ends jobs that withdraw.lua has taken out of their queues. Safe to repeat, and to run side by side.
-- KEYS: the withdrawn list and the counters.
-- ARGV: Jobs.shared, the outcome, the ids as JSON, and for those that have a record the id, bot,
-- action, memory text and memory entry, as JSON.
-- include: history ending
local withdrawn, counters = unpack(KEYS)
local shared, now = cjson.decode(ARGV[1]), clock()

local by_bot, by_action, longest = {}, {}, 0
for _, job in ipairs(cjson.decode(ARGV[4])) do
  local id, bot, action, text, entry = unpack(job)
  if redis.call('HGET', shared.job .. id, 'status') == 'queued' then
    local span = end_job(shared, now, id, bot, 'queued', 'cancelled', ARGV[2], text, entry)
    longest = math.max(longest, span)
    by_bot[bot], by_action[action] = (by_bot[bot] or 0) + 1, (by_action[action] or 0) + 1
  end
end
for bot, count in pairs(by_bot) do after_ending(shared, now, bot, 'cancelled', count, longest) end
for action, count in pairs(by_action) do
  redis.call('HINCRBY', counters, 'jobs:' .. action .. ':cancelled:CANCELLED', count)
end
for _, id in ipairs(cjson.decode(ARGV[3])) do
  if redis.call('LINDEX', withdrawn, 0) == id then redis.call('LPOP', withdrawn) end
end
