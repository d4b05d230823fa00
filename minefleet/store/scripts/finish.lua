-- Ends a job: its outcome, the game state, the memory entry and the counters are written together,
-- and once.
-- KEYS: the record, the bot's queue, running job, lease and state, and the counters.
-- include: history ending
local record, queue, running, lease, state_key, counters = unpack(KEYS)
local shared = cjson.decode(ARGV[1])
local id, bot, expected, holder, status, outcome, state, text, entry = unpack(ARGV, 2)
local action, code, bounds = unpack(ARGV, 11)

if redis.call('HGET', record, 'status') ~= expected then return 0 end
-- A running job is ended by the lease holder, or by anyone when nobody holds the lease.
if expected == 'running' and (redis.call('GET', lease) or holder) ~= holder then return 0 end

local now = clock()
local span = end_job(shared, now, id, bot, expected, status, outcome, text, entry)
after_ending(shared, now, bot, status, 1, span)
redis.call('HDEL', record, 'progress')
if expected == 'queued' then redis.call('LREM', queue, 1, id) end
if redis.call('GET', running) == id then redis.call('DEL', running) end
if state ~= '' then redis.call('SET', state_key, state) end

redis.call('HINCRBY', counters, table.concat({ 'jobs', action, status, code }, ':'), 1)
local started = redis.call('HGET', record, 'started_at')
if started then
  local seconds, bucket = math.max(0, now - started), 'inf'
  for bound in string.gmatch(bounds, '%S+') do
    if seconds <= tonumber(bound) then bucket = bound break end
  end
  redis.call('HINCRBY', counters, 'took:' .. action .. ':' .. bucket, 1)
  redis.call('HINCRBYFLOAT', counters, 'seconds:' .. action, string.format('%.6f', seconds))
end
return 1
