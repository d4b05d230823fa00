-- The one place where a job starts, so that it starts at most once and in its turn.
-- KEYS: the record, and the bot's queue, running job and lease.
-- ARGV: the job's id, the lease token, and a number that is new for each attempt.
if redis.call('GET', KEYS[4]) ~= ARGV[2] then return 'no_lease' end

local status, attempt = unpack(redis.call('HMGET', KEYS[1], 'status', 'attempt'))
-- The same attempt again means that our reply was lost, not that the job ran.
if status == 'running' and attempt == ARGV[3] then return 'started' end
if status ~= 'queued' then return 'not_queued' end
if redis.call('LINDEX', KEYS[2], 0) ~= ARGV[1] then return 'not_next' end

local time = redis.call('TIME')
local now = string.format('%d.%06d', time[1], time[2])
redis.call('HSET', KEYS[1], 'status', 'running', 'attempt', ARGV[3], 'started_at', now)
redis.call('LPOP', KEYS[2])
redis.call('SET', KEYS[3], ARGV[1])
return 'started'
