-- Records jobs and puts them in their bots' order: all of them, or none.
-- KEYS: the roster and the history.
-- ARGV: the start of a record's key, the queue limit, each bot's queue as JSON, whether a job may
-- be retried only once, and the jobs as JSON, each as its order's JSON and whether its message is
-- left to the worker.
-- Returns a refusal and what it concerns, or nothing.
-- Safe to repeat, as a caller must when the reply was lost.
-- include: history eviction
local roster, history = unpack(KEYS)
local prefix, limit, queues, once = ARGV[1], tonumber(ARGV[2]), cjson.decode(ARGV[3]), ARGV[4] == '1'
local given, jobs = cjson.decode(ARGV[5]), {}
for i, pair in ipairs(given) do jobs[i] = cjson.decode(pair[1]) end

if redis.call('EXISTS', prefix .. jobs[1].id) == 1 then return {} end
local policy = eviction_policy()
if policy then return { 'evicting', policy } end

local lengths = {}
for bot, queue in pairs(queues) do
  local enrolled = redis.call('HGET', roster, string.lower(bot))
  if not enrolled or cjson.decode(enrolled).name ~= bot then return { 'removed', bot } end
  lengths[bot] = redis.call('LLEN', queue)
end
for _, job in ipairs(jobs) do
  lengths[job.bot] = lengths[job.bot] + 1
  if lengths[job.bot] > limit then return { 'full', job.bot } end
  if once and redis.call('HEXISTS', prefix .. job.retry_of, 'retried_as') == 1 then
    return { 'retried', job.retry_of }
  end
end

local function put_behind_other_urgent_jobs(queue, id)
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

local now = clock()
for place, job in ipairs(jobs) do
  local record, queue = prefix .. job.id, queues[job.bot]
  redis.call('HSET', record,
    'order', given[place][1], 'status', 'queued', 'submitted_at', now, 'place', place)
  if given[place][2] then redis.call('HSET', record, 'unsent', 1) end
  list_under(history, 'queued', job.bot, history_line(now, place, job.id))
  if job.retry_of and redis.call('EXISTS', prefix .. job.retry_of) == 1 then
    redis.call('HSET', prefix .. job.retry_of, 'retried_as', job.id)
  end
  if job.urgent then
    redis.call('HSET', record, 'urgent', 1)
    put_behind_other_urgent_jobs(queue, job.id)
  else
    redis.call('RPUSH', queue, job.id)
  end
end
return {}
