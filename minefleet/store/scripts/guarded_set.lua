-- Writes a key for the holder of a lease alone.
-- KEYS: the lease, the key.  ARGV: the holder, the value.
if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[2], ARGV[2])
return 1
