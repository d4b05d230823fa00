-- Enters jobs in the history that an earlier minefleet recorded or ended. Safe to repeat.
-- KEYS: the history, and the ids of the jobs that did not succeed.
-- ARGV: the start of a record's key, and each job's id, bot and place as JSON.
-- include: history
local history, unmet = unpack(KEYS)
local now, longest = clock(), 0
for _, job in ipairs(cjson.decode(ARGV[2])) do
  local id, bot, new_place = unpack(job)
  local record = ARGV[1] .. id
  local status, submitted, finished, place =
    unpack(redis.call('HMGET', record, 'status', 'submitted_at', 'finished_at', 'place'))
  if status then
    local ending = finished and ' ' .. finished or ''
    local old_line = history_line(submitted, place, id)
    unlist(history, 'queued', bot, old_line)
    unlist(history, 'running', bot, old_line)
    if not place then
      unlist(history, status, bot, old_line .. ending)
      redis.call('HSET', record, 'place', new_place)
    end
    list_under(history, status, bot, history_line(submitted, place or new_place, id) .. ending)
    if finished then
      longest = math.max(longest, finished - submitted)
      if status ~= 'succeeded' then redis.call('ZADD', unmet, now + redis.call('TTL', record), id) end
    end
  end
end
note_span(history, longest)
