-- Stores the tiles that differ from what is known, each under a new revision.
-- KEYS: the tiles, their revisions.  ARGV: how many tiles to keep, then each one's name and JSON.
local revision = tonumber(redis.call('ZRANGE', KEYS[2], -1, -1, 'WITHSCORES')[2]) or 0
for i = 2, #ARGV, 2 do
  if redis.call('HGET', KEYS[1], ARGV[i]) ~= ARGV[i + 1] then
    revision = revision + 1
    redis.call('HSET', KEYS[1], ARGV[i], ARGV[i + 1])
    redis.call('ZADD', KEYS[2], revision, ARGV[i])
  end
end
for _ = tonumber(ARGV[1]) + 1, redis.call('ZCARD', KEYS[2]) do
  redis.call('HDEL', KEYS[1], redis.call('ZPOPMIN', KEYS[2])[1])
end
