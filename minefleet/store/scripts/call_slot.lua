-- Takes or renews one of the fleet's places for a model call. A place lapses when its holder dies.
-- KEYS: the places, the model's pace.  ARGV: the holder, how many places there are, milliseconds
-- to hold one, milliseconds between two calls of this model.
local holder, places, hold, gap = ARGV[1], tonumber(ARGV[2]), ARGV[3], ARGV[4]
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now)
if not redis.call('ZSCORE', KEYS[1], holder) then
  if redis.call('ZCARD', KEYS[1]) >= places then return 0 end
  if gap ~= '0' and not redis.call('SET', KEYS[2], 1, 'NX', 'PX', gap) then return 0 end
end
redis.call('ZADD', KEYS[1], now + hold, holder)
return 1
