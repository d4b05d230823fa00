-- What every end of a job writes. `shared` is Jobs.shared.
local function end_job(shared, now, id, bot, was, status, outcome, text, entry)
  local record, done = shared.job .. id, shared.done .. id
  local submitted, place = unpack(redis.call('HMGET', record, 'submitted_at', 'place'))
  redis.call('HSET', record, 'status', status, 'outcome', outcome, 'finished_at', now)
  redis.call('XADD', shared.memory[bot], 'MAXLEN', '~', shared.entries, '*',
    'kind', 'result', 'text', text, 'data', entry)
  redis.call('XADD', done, '*', 'status', status)
  redis.call('EXPIRE', record, shared.keep)
  redis.call('EXPIRE', done, shared.keep)
  local line = history_line(submitted, place, id)
  unlist(shared.history, was, bot, line)
  list_under(shared.history, status, bot, line .. ' ' .. now)
  if status ~= 'succeeded' then redis.call('ZADD', shared.unmet, now + shared.keep, id) end
  return now - submitted
end

-- Drops more lines of expired records than were added, so that no list outgrows the retention.
local function prune(shared, list, added)
  for _ = 0, added do
    local oldest = redis.call('ZRANGE', list, 0, 0)[1]
    if redis.call('EXISTS', shared.job .. string.match(oldest, '^%S+ %S+ (%S+)')) == 1 then return end
    redis.call('ZREM', list, oldest)
  end
end

-- Once for all the jobs of one bot that a script has ended.
local function after_ending(shared, now, bot, status, count, longest)
  redis.call('HINCRBY', shared.history, 'ended', count)
  note_span(shared.history, longest)
  prune(shared, shared.history .. ':' .. status, count)
  prune(shared, shared.history .. ':' .. status .. ':' .. bot, count)
  -- A job can name only jobs whose records existed when it was submitted.
  local oldest = redis.call('ZRANGE', shared.history .. ':queued', 0, 0)[1] or now
  redis.call('ZREMRANGEBYSCORE', shared.unmet, '-inf', '(' .. string.match(oldest, '^%S+'))
end
