-- Ends a job: its outcome, the game state, the memory entry and the counters are written together,
-- and once.
-- KEYS: the record, its done stream, the bot's queue, running job, lease, state and memory, and
-- the counters.
local id, expected, holder, status, outcome, state, text, entry, entries, keep = unpack(ARGV)
local action, code, bounds = unpack(ARGV, 11)

if redis.call('HGET', KEYS[1], 'status') ~= expected then return 0 end
-- A running job is ended by the lease holder, or by anyone when nobody holds the lease.
if expected == 'running' and (redis.call('GET', KEYS[5]) or holder) ~= holder then return 0 end

local time = redis.call('TIME')
local now = string.format('%d.%06d', time[1], time[2])
redis.call('HSET', KEYS[1], 'status', status, 'outcome', outcome, 'finished_at', now)
redis.call('HDEL', KEYS[1], 'progress')
if expected == 'queued' then redis.call('LREM', KEYS[3], 1, id) end
if redis.call('GET', KEYS[4]) == id then redis.call('DEL', KEYS[4]) end
if state ~= '' then redis.call('SET', KEYS[6], state) end
redis.call('XADD', KEYS[7], 'MAXLEN', '~', entries, '*', 'kind', 'result', 'text', text, 'data', entry)
redis.call('XADD', KEYS[2], '*', 'status', status)
redis.call('EXPIRE', KEYS[1], keep)
redis.call('EXPIRE', KEYS[2], keep)

redis.call('HINCRBY', KEYS[8], table.concat({ 'jobs', action, status, code }, ':'), 1)
local started = redis.call('HGET', KEYS[1], 'started_at')
if started then
  local seconds, bucket = math.max(0, now - started), 'inf'
  for bound in string.gmatch(bounds, '%S+') do
    if seconds <= tonumber(bound) then bucket = bound break end
  end
  redis.call('HINCRBY', KEYS[8], 'took:' .. action .. ':' .. bucket, 1)
  redis.call('HINCRBYFLOAT', KEYS[8], 'seconds:' .. action, string.format('%.6f', seconds))
end
return 1
