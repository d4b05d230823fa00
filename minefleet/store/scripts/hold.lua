-- Takes or renews a key that one holder has at a time. With 0 milliseconds, gives it up.
-- KEYS: the key.  ARGV: the holder, milliseconds.
if (redis.call('GET', KEYS[1]) or ARGV[1]) ~= ARGV[1] then return 0 end
if ARGV[2] == '0' then
  redis.call('DEL', KEYS[1])
else
  redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
end
return 1
