-- Records jobs and puts them in their bots' order: all of them, or none.
-- KEYS: for each job, its record and its bot's queue.  ARGV: the queue limit, then each job's JSON.
-- Returns the position of the first job that has no room, or 0.
-- Safe to repeat, as a caller must when the reply was lost.
if redis.call('EXISTS', KEYS[1]) == 1 then return 0 end

local lengths = {}
for i = 1, #ARGV - 1 do
  local queue = KEYS[2 * i]
  lengths[queue] = (lengths[queue] or redis.call('LLEN', queue)) + 1
  if lengths[queue] > tonumber(ARGV[1]) then return i end
end

local time = redis.call('TIME')
local now = string.format('%d.%06d', time[1], time[2])

local function put_behind_other_urgent_jobs(queue, prefix, id)
  local index = 0
  while true do
    local other = redis.call('LINDEX', queue, index)
    if not other then return redis.call('RPUSH', queue, id) end
    if redis.call('HGET', prefix .. other, 'urgent') ~= '1' then
      return redis.call('LINSERT', queue, 'BEFORE', other, id)
    end
    index = index + 1
  end
end

for i = 1, #ARGV - 1 do
  local record, queue, job = KEYS[2 * i - 1], KEYS[2 * i], cjson.decode(ARGV[i + 1])
  redis.call('HSET', record, 'order', ARGV[i + 1], 'status', 'queued', 'submitted_at', now)
  if job.urgent then
    redis.call('HSET', record, 'urgent', 1)
    put_behind_other_urgent_jobs(queue, string.sub(record, 1, -#job.id - 1), job.id)
  else
    redis.call('RPUSH', queue, job.id)
  end
end
return 0
