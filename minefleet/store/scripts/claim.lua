-- The one place where a job starts, so that it starts at most once and in its turn.
-- KEYS: the record, the bot's queue, running job and lease, and the history.
-- ARGV: the job's id, the lease token, a number that is new for each attempt, and the bot.
-- include: history eviction
if redis.call('GET', KEYS[4]) ~= ARGV[2] then return 'no_lease' end

local status, attempt, submitted, place =
  unpack(redis.call('HMGET', KEYS[1], 'status', 'attempt', 'submitted_at', 'place'))
-- The same attempt again means that our reply was lost, not that the job ran.
if status == 'running' and attempt == ARGV[3] then return 'started' end
if status ~= 'queued' then return 'not_queued' end
if redis.call('LINDEX', KEYS[2], 0) ~= ARGV[1] then return 'not_next' end
if eviction_policy() then return 'evicting' end

redis.call('HSET', KEYS[1], 'status', 'running', 'attempt', ARGV[3], 'started_at', clock())
redis.call('LPOP', KEYS[2])
redis.call('SET', KEYS[3], ARGV[1])
local line = history_line(submitted, place, ARGV[1])
unlist(KEYS[5], 'queued', ARGV[4], line)
list_under(KEYS[5], 'running', ARGV[4], line)
return 'started'
