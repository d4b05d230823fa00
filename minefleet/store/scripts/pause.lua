-- Notes one party's wish, and says how the pause stands. The world should be frozen while someone
-- holds it and no bot is at work. Every wish lapses, so a party that crashes takes its own along.
-- KEYS: the pause, the holds, the runs, the turn.
-- ARGV: the verb, who says it, milliseconds for a wish, milliseconds for a turn (0: wants none),
--       the channel.
local pause, holds, runs, turn = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local verb, who, lasts = ARGV[1], ARGV[2], tonumber(ARGV[3])
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local function any(set)
  redis.call('ZREMRANGEBYSCORE', set, '-inf', now)
  return redis.call('ZCARD', set) > 0
end
local world = redis.call('HGET', pause, 'world') or 'running'
local news = false

if verb == 'hold' or verb == 'renew' then
  news = redis.call('ZADD', holds, now + lasts, who) == 1
elseif verb == 'release' then
  redis.call('ZREM', holds, who)
elseif verb == 'busy' and (any(holds) or world ~= 'running') then
  local lapses = tonumber(redis.call('ZSCORE', runs, who) or 0)
  if lapses < now + lasts * 0.8 then news = redis.call('ZADD', runs, now + lasts, who) == 1 end
elseif verb == 'idle' then
  news = redis.call('ZREM', runs, who) == 1
end
if verb == 'hold' or verb == 'release' then
  redis.call('HINCRBY', pause, 'asked', 1)
  news = true
end
-- An operator, or a restart of the server, may have thawed the world behind our back.
if (verb == 'hold' or verb == 'doubt') and world == 'frozen' then
  world = 'unsure'
  redis.call('HSET', pause, 'world', world)
end

local held, working = any(holds), any(runs)
local wanted = (held and not working) and 'frozen' or 'running'
local has_turn = world ~= wanted and ARGV[4] ~= '0' and (redis.call('GET', turn) or who) == who
if has_turn then
  redis.call('SET', turn, who, 'PX', ARGV[4])
  -- Written before the command is sent, so that a crash in between is noticed.
  redis.call('HSET', pause, 'world', 'unsure')
elseif news then
  redis.call('PUBLISH', ARGV[5], '')
end
return { world, held and 1 or 0, working and 1 or 0, has_turn and 1 or 0, redis.call('HGETALL', pause) }
