-- Sets the fleet's game clock. It never goes back, and is the wall clock until it is first set.
-- KEYS: the clock.
-- ARGV: its speed from now on, 1 for lockstep, and if the world drives it: the world's timeline,
-- and the seconds on that.
local seconds, at, speed, timeline, offset =
  unpack(redis.call('HMGET', KEYS[1], 'seconds', 'at', 'speed', 'timeline', 'offset'))
if not seconds and ARGV[1] == '1' then return end

local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6
seconds = seconds and seconds + (now - at) * speed or now
if timeline ~= ARGV[3] then offset = seconds - ARGV[4] end
if ARGV[3] ~= '' then seconds = math.max(seconds, ARGV[4] + offset) end

local function text(number) return string.format('%.6f', number) end
redis.call('HSET', KEYS[1], 'seconds', text(seconds), 'at', text(now), 'speed', ARGV[1],
  'lockstep', ARGV[2], 'timeline', ARGV[3], 'offset', text(offset))
