-- The orders among a queue's first jobs whose messages were left to the worker.
-- KEYS: the queue.  ARGV: the start of a record's key, and how many jobs to look at.
local orders = {}
for _, id in ipairs(redis.call('LRANGE', KEYS[1], 0, ARGV[2] - 1)) do
  local unsent, order = unpack(redis.call('HMGET', ARGV[1] .. id, 'unsent', 'order'))
  if unsent then orders[#orders + 1] = order end
end
return orders
