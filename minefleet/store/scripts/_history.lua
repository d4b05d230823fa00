-- Keeps the lists behind `minefleet jobs`: one for each status, and one for each status and bot.
-- They are sorted as text. A line is "SUBMITTED PLACE ID", and " FINISHED" once the job has ended.
local function clock()
  local time = redis.call('TIME')
  return string.format('%d.%06d', time[1], time[2])
end

local function history_line(submitted, place, id)
  return string.format('%s %05d %s', submitted, place or 0, id)
end

local function list_under(history, status, bot, line)
  redis.call('ZADD', history .. ':' .. status, 0, line)
  redis.call('ZADD', history .. ':' .. status .. ':' .. bot, 0, line)
end

local function unlist(history, status, bot, line)
  redis.call('ZREM', history .. ':' .. status, line)
  redis.call('ZREM', history .. ':' .. status .. ':' .. bot, line)
end

-- The longest time from submission to end says how far back a search by end time must look.
local function note_span(history, seconds)
  if seconds > tonumber(redis.call('HGET', history, 'longest') or 0) then
    redis.call('HSET', history, 'longest', math.ceil(seconds))
  end
end
