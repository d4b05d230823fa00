-- Takes or renews keys that one holder has at a time. With 0 milliseconds, gives them up.
-- KEYS: the keys.  ARGV: the holder, milliseconds.  Returns how many no other holder had.
local count = 0
for _, key in ipairs(KEYS) do
  if (redis.call('GET', key) or ARGV[1]) == ARGV[1] then
    count = count + 1
    if ARGV[2] == '0' then
      redis.call('DEL', key)
    else
      redis.call('SET', key, ARGV[1], 'PX', ARGV[2])
    end
  end
end
return count
